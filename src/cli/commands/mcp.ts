import { type Command, EXIT } from '../command.ts';

export const MCP_COMMANDS: Command[] = [
  {
    name: 'mcp',
    summary: "Serve the gate's tools to an MCP client on standard input and output",
    example: 'keepgreen mcp --cwd ~/shop',
    async run({ caller }) {
      const { serve } = await import('../../mcp/server.ts');
      await serve(caller);
      return EXIT.ok;
    },
  },
];
