// The process of the hook server. Claude Code starts it for a session, with the options of `keepgreen hook claude-code`.

import { serveHooks } from '../harnesses/claude-code/server/server.ts';
import { callGate } from './client.ts';

const options = process.argv.slice(2);

serveHooks({
  trustedOnly: options.includes('--trusted-only'),
  runHook: async (terminal) => (await callGate(['hook', 'claude-code', ...options], terminal)).code,
});
