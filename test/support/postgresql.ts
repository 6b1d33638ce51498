import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';

export const PASSWORD = 'k33p-0ut-of-logs';
const VERSIONS = '/usr/lib/postgresql';

/** Starts Debian's PostgreSQL on loopback, in a temporary folder. It asks for a password. */
export async function startPostgresql() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as { port: number };
  await once(probe.close(), 'close');

  // The server refuses to run as root.
  const asOwner = process.getuid?.() === 0 ? ['runuser', '-u', 'postgres', '--'] : [];
  const run = (...argv) => {
    const [file, ...args] = [...asOwner, ...argv];
    return execFileSync(file, args, { cwd: '/', encoding: 'utf8', stdio: 'pipe' }).trim();
  };
  const program = (name) => join(VERSIONS, fs.readdirSync(VERSIONS).at(-1) ?? '', 'bin', name);
  const dir = run('env', '-u', 'TMPDIR', 'mktemp', '-d');
  const data = join(dir, 'data');
  fs.writeFileSync(join(dir, 'password'), PASSWORD, { mode: 0o644 });
  run(program('initdb'), '--no-sync', '-U', 'shop', '-A', 'password', '--pwfile', join(dir, 'password'), data);
  const options = `-F -p ${port} -k ${dir} -c listen_addresses=127.0.0.1`;
  run(program('pg_ctl'), '-D', data, '-l', join(dir, 'log'), '-o', options, 'start');

  const url = (name) => `postgresql://shop:${PASSWORD}@127.0.0.1:${port}/${name}`;
  return {
    port,
    url,
    sql: (name, text) => run('psql', '-X', url(name), '-Atc', text),
    stop() {
      run(program('pg_ctl'), '-D', data, '-m', 'immediate', 'stop');
      fs.rmSync(dir, { recursive: true });
    },
  };
}
