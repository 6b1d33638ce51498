import { once } from 'node:events';
import { createServer } from 'node:http';
import { createGunzip } from 'node:zlib';
import { execa } from 'execa';

/** Serves one repository over git's smart HTTP, on loopback. Neither Claude Code nor pi takes a file:// URL. */
export async function serveRepository(folder) {
  const server = createServer(async (request, response) => {
    const isGreeting = request.method === 'GET';
    response.setHeader('content-type', `application/x-git-upload-pack-${isGreeting ? 'advertisement' : 'result'}`);
    if (isGreeting) response.write('001e# service=git-upload-pack\n0000');
    const input = request.headers['content-encoding'] === 'gzip' ? request.pipe(createGunzip()) : request;
    const args = ['upload-pack', '--stateless-rpc', ...(isGreeting ? ['--advertise-refs'] : []), folder];
    response.end(
      (await execa('git', args, { input, encoding: 'buffer', stripFinalNewline: false, reject: false })).stdout,
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}/someone/keepgreen.git`, close: () => server.close() };
}
