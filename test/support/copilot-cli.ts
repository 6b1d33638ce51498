import { join, resolve } from 'node:path';
import { layOut, runHeadless, type Session } from './headless.ts';

const PROGRAM = resolve(`test/programs/node_modules/@github/copilot-${process.platform}-${process.arch}/copilot`);

interface Options extends Session {
  /** Its name decides the tools: a GPT gets `apply_patch`, and others `edit` and `create`. */
  model?: string;
}

/** Runs the real Copilot CLI, which trusts the project and approves every call. */
export function runCopilotCli({ model = 'claude-sonnet-4.5', ...session }: Options) {
  return runHeadless(session, ({ home, modelUrl }) => {
    layOut(join(home, '.copilot'), { 'config.json': JSON.stringify({ trustedFolders: [session.cwd] }) });
    return {
      file: PROGRAM,
      argv: ['-p', 'go', '--allow-all-tools', '--no-auto-update', '--disable-builtin-mcps'],
      env: {
        COPILOT_OFFLINE: 'true',
        COPILOT_PROVIDER_TYPE: 'anthropic',
        COPILOT_PROVIDER_BASE_URL: modelUrl,
        COPILOT_PROVIDER_API_KEY: 'made-up',
        COPILOT_MODEL: model,
      },
    };
  });
}
