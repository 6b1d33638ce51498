import { join, resolve } from 'node:path';
import { layOut, runHeadless, type Session } from './headless.ts';
import { newestNode } from './newest-node.ts';

const OLD = resolve('node_modules/@mariozechner/pi-coding-agent/dist/cli.js');
const CURRENT = resolve('test/programs/node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js');

interface Options extends Session {
  release?: '0.73' | 'current';
  /** The absolute path of an extension. The project's own `.pi/extensions` are loaded too. */
  extension?: string;
  /** Laid out in the user's `.pi/agent` folder. */
  userFiles?: Record<string, string>;
}

/** Runs the real pi. */
export function runPi({ release = '0.73', extension, userFiles = {}, ...session }: Options) {
  const [file, program] = release === 'current' ? [newestNode(), CURRENT] : [process.execPath, OLD];
  return runHeadless(session, ({ home, modelUrl }) => {
    const mock = { baseUrl: modelUrl, api: 'anthropic-messages', apiKey: 'made-up', models: [{ id: 'm' }] };
    layOut(join(home, '.pi/agent'), { 'models.json': JSON.stringify({ providers: { mock } }), ...userFiles });
    return {
      file,
      argv: [program, '-p', '--provider', 'mock', '--model', 'm', ...(extension ? ['-e', extension] : []), 'go'],
      env: { PI_OFFLINE: '1', PI_TELEMETRY: '0' },
    };
  });
}
