import { join, resolve } from 'node:path';
import { layOut, runHeadless, type Session } from './headless.ts';

const PROGRAM = resolve(`test/programs/node_modules/@factory/cli-${process.platform}-${process.arch}/bin/droid`);

/** Runs the real Factory Droid on a custom model, which needs no account. It wants a `Read` of a file before an `Edit`. */
export function runDroid(session: Session) {
  return runHeadless(session, ({ home, modelUrl }) => {
    const model = { id: 'custom:m', model: 'm', baseUrl: modelUrl, apiKey: 'made-up', provider: 'anthropic' };
    layOut(join(home, '.factory'), { 'settings.json': JSON.stringify({ customModels: [model] }) });
    return {
      file: PROGRAM,
      argv: ['exec', '--auto', 'high', '--model', model.id, 'go'],
      env: {
        FACTORY_API_BASE_URL: modelUrl,
        FACTORY_TELEMETRY_INGEST_BASE_URL: modelUrl,
        FACTORY_AIRGAP_ENABLED: 'true',
        FACTORY_DROID_AUTO_UPDATE_ENABLED: 'false',
        FACTORY_DISABLE_KEYRING: 'true',
      },
    };
  });
}
