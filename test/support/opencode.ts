import { join, resolve } from 'node:path';
import { layOut, runHeadless, type Session } from './headless.ts';

// The launcher of `opencode-ai` is put in place by an install script, which npm may have skipped.
const PROGRAM = resolve(`test/programs/node_modules/opencode-${process.platform}-${process.arch}/bin/opencode`);

/** Runs the real OpenCode, which allows edits and commands unless told otherwise. */
export function runOpenCode(session: Session) {
  return runHeadless(session, ({ home, modelUrl }) => {
    const options = { baseURL: `${modelUrl}/v1`, apiKey: 'made-up' };
    const provider = { mock: { npm: '@ai-sdk/anthropic', options, models: { m: {} } } };
    const settings = { model: 'mock/m', enabled_providers: ['mock'], provider, snapshot: false };
    layOut(join(home, '.config/opencode'), { 'opencode.json': JSON.stringify(settings) });
    return {
      file: PROGRAM,
      argv: ['run', 'go'],
      env: {
        OPENCODE_DISABLE_MODELS_FETCH: '1',
        OPENCODE_DISABLE_AUTOUPDATE: '1',
        OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
        npm_config_offline: 'true',
      },
    };
  });
}
