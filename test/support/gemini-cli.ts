import { join, resolve } from 'node:path';
import { layOut, runHeadless, type Session } from './headless.ts';
import type { Api } from './scripted-model.ts';

const PROGRAM = resolve('test/programs/node_modules/@google/gemini-cli/bundle/gemini.js');

const SETTINGS = {
  security: { auth: { selectedType: 'gemini-api-key' } },
  privacy: { usageStatisticsEnabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
};

const geminiApi: Api = {
  path: /:streamGenerateContent/,
  toldBy({ contents }) {
    const parts = contents
      .slice(contents.findLastIndex(({ role }) => role === 'model') + 1)
      .flatMap((one) => one.parts);
    const results = parts
      .flatMap(({ functionResponse }) => functionResponse?.response ?? [])
      .map(({ output, error }) => ({ text: error ?? output, isError: error !== undefined }));
    return { text: [...results, ...parts].flatMap(({ text }) => text ?? []).join('\n'), results };
  },
  eventsOf(reply) {
    const parts =
      typeof reply === 'string'
        ? [{ text: reply }]
        : [reply].flat().map(({ name, input }) => ({ functionCall: { name, args: input } }));
    return [{ candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }] }];
  },
};

/** Runs the real Gemini CLI, which trusts the project and approves every call. */
export function runGeminiCli(session: Session) {
  const launch = ({ home, modelUrl }) => {
    layOut(join(home, '.gemini'), { 'settings.json': JSON.stringify(SETTINGS) });
    return {
      argv: [PROGRAM, '--approval-mode', 'yolo', '--model', 'gemini-2.5-pro', '-p', 'go'],
      env: { GOOGLE_GEMINI_BASE_URL: modelUrl, GEMINI_API_KEY: 'made-up', GEMINI_CLI_TRUST_WORKSPACE: 'true' },
    };
  };
  return runHeadless(session, launch, geminiApi);
}
