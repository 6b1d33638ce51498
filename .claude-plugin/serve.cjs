// The plugin's hook server. Until the plugin has built itself, one that answers nothing stands in, so that Claude Code
// reports no failing hooks. The command hooks do the work in that session.

const { existsSync } = require('node:fs');
const { join } = require('node:path');
const { createInterface } = require('node:readline');

const program = join(__dirname, '..', 'dist', 'hook-server.cjs');

if (existsSync(program)) require(program);
else createInterface({ input: process.stdin }).on('line', answerNothing);

/**
 * @param {string} line
 * @returns {void}
 */
function answerNothing(line) {
  const { id, method, params } = JSON.parse(line);
  const serverInfo = { name: 'keepgreen-hooks', version: '0' };
  /** @type {Record<string, object>} */
  const results = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo },
    'tools/list': { tools: [] },
    'tools/call': { content: [{ type: 'text', text: '' }] },
  };
  const reply = results[method] ? { result: results[method] } : { error: { code: -32601, message: 'Not built yet.' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
}
