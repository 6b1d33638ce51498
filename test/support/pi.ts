import { join, resolve } from 'node:path';
import { layOut, runHeadless, type Session } from './headless.ts';

const PROGRAM = resolve('node_modules/@mariozechner/pi-coding-agent/dist/cli.js');

interface Options extends Session {
  /** The absolute path of an extension. The project's own `.pi/extensions` are loaded too. */
  extension?: string;
  /** Laid out in the user's `.pi/agent` folder. */
  userFiles?: Record<string, string>;
}

/** Runs the real pi. */
export function runPi({ extension, userFiles = {}, ...session }: Options) {
  return runHeadless(session, ({ home, modelUrl }) => {
    const mock = { baseUrl: modelUrl, api: 'anthropic-messages', apiKey: 'made-up', models: [{ id: 'm' }] };
    layOut(join(home, '.pi/agent'), { 'models.json': JSON.stringify({ providers: { mock } }), ...userFiles });
    return {
      argv: [PROGRAM, '-p', '--provider', 'mock', '--model', 'm', ...(extension ? ['-e', extension] : []), 'go'],
      env: { PI_OFFLINE: '1', PI_TELEMETRY: '0' },
    };
  });
}
