// A bundle of its own, so that no other command pays for loading the SDK.

import { once } from 'node:events';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { CallToolRequestSchema, ErrorCode, ListToolsRequestSchema, McpError } from '@modelcontextprotocol/sdk/types.js';
import { onExit } from 'signal-exit';
import type { Caller } from '../sessions/context.ts';
import { installedVersion } from '../system/installation.ts';
import { Connection } from './connection.ts';
import { listingOf } from './tool.ts';
import { TOOLS } from './tools.ts';
import { boundedTransport } from './transport.ts';

/** Serves one client on this process's standard streams, until it hangs up. */
export async function serve(caller: Pick<Caller, 'cwd' | 'env'>): Promise<void> {
  const connection = new Connection(caller);
  const { server } = new McpServer(
    { name: 'keepgreen', version: installedVersion() },
    { capabilities: { tools: {} }, instructions: await connection.briefing() },
  );
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: TOOLS.map(listingOf) }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }) => {
    const tool = TOOLS.find(({ name }) => name === params.name);
    if (!tool) throw new McpError(ErrorCode.InvalidParams, `There is no tool ${JSON.stringify(params.name)}.`);
    connection.clientName = server.getClientVersion()?.name;
    const { text, isError } = await connection.call(tool, params.arguments ?? {}, signal);
    return { content: [{ type: 'text', text }], isError };
  });

  // Many clients send a signal instead of hanging up.
  onExit(() => connection.forget());
  await Promise.all([once(process.stdin, 'end'), server.connect(boundedTransport(process.stdin, process.stdout))]);
  await connection.close();
}
