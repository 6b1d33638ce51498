import { join, resolve } from 'node:path';
import { converse, layOut, runHeadless, type Session } from './headless.ts';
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
  return runHeadless(session, launchOf({ release, extension, userFiles }, ['-p'], ['go']));
}

/** A session of the real pi that has a user interface, and stays open between the person's messages. */
export async function openPi({ release = '0.73', extension, userFiles = {}, ...session }: Options) {
  const { send, ...rest } = await converse(session, launchOf({ release, extension, userFiles }, ['--mode', 'rpc']));
  return { ...rest, say: (message: string) => send({ type: 'prompt', message }) };
}

function launchOf({ release, extension, userFiles }, mode: string[], prompt: string[] = []) {
  const [file, program] = release === 'current' ? [newestNode(), CURRENT] : [process.execPath, OLD];
  return ({ home, modelUrl }) => {
    const mock = { baseUrl: modelUrl, api: 'anthropic-messages', apiKey: 'made-up', models: [{ id: 'm' }] };
    layOut(join(home, '.pi/agent'), { 'models.json': JSON.stringify({ providers: { mock } }), ...userFiles });
    const extensions = extension ? ['-e', extension] : [];
    return {
      file,
      argv: [program, ...mode, '--provider', 'mock', '--model', 'm', ...extensions, ...prompt],
      env: { PI_OFFLINE: '1', PI_TELEMETRY: '0' },
    };
  };
}
