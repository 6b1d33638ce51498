import { join, resolve } from 'node:path';
import { layOut, runHeadless, type Session } from './headless.ts';

const PROGRAM = resolve(`test/programs/node_modules/@cline/cli-${process.platform}-${process.arch}/bin/cline`);

/** Runs the real Cline, which approves every call, and goes on until the model calls `submit_and_exit`. */
export function runCline(session: Session) {
  return runHeadless(session, ({ home, modelUrl }) => {
    const settings = { provider: 'anthropic', apiKey: 'made-up', model: 'm', baseUrl: `${modelUrl}/v1` };
    const providers = { anthropic: { settings, updatedAt: new Date(), tokenSource: 'manual' } };
    layOut(join(home, '.cline/data/settings'), {
      'providers.json': JSON.stringify({ version: 1, lastUsedProvider: 'anthropic', providers }),
    });
    return {
      file: PROGRAM,
      argv: ['go on'],
      env: {
        CLINE_NO_AUTO_UPDATE: '1',
        CLINE_TELEMETRY_DISABLED: '1',
        CLINE_SESSION_BACKEND_MODE: 'local',
        // It has no setting that keeps it from fetching its list of models.
        HTTPS_PROXY: modelUrl,
      },
    };
  });
}
