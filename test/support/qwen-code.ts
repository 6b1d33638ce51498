import { join, resolve } from 'node:path';
import { layOut, runHeadless, type Session } from './headless.ts';
import { newestNode } from './newest-node.ts';

const PROGRAM = resolve('test/programs/node_modules/@qwen-code/qwen-code/cli-entry.js');

const SETTINGS = {
  security: { auth: { selectedType: 'anthropic' } },
  privacy: { usageStatisticsEnabled: false },
  general: { enableAutoUpdate: false },
  tools: { todoWrite: { enabled: true } },
};

/** Runs the real Qwen Code, which approves every call. It wants a `read_file` of a file before an `edit` or a plain `sed -i` of it. */
export function runQwenCode(session: Session) {
  return runHeadless(session, ({ home, modelUrl }) => {
    layOut(join(home, '.qwen'), { 'settings.json': JSON.stringify(SETTINGS) });
    return {
      file: newestNode(),
      argv: [PROGRAM, '--approval-mode', 'yolo', '-p', 'go'],
      env: { ANTHROPIC_BASE_URL: modelUrl, ANTHROPIC_API_KEY: 'made-up', ANTHROPIC_MODEL: 'm' },
    };
  });
}
