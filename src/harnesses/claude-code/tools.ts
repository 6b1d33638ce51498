import { commandIn, type ToolUse } from '../shared/tool-use.ts';
import type { Event } from './event.ts';

const EDIT_TOOLS = new Set(['Edit', 'MultiEdit', 'Write', 'NotebookEdit']);
const MCP_TOOL = /^mcp__(?<server>.+?)__(?<tool>.+)$/;
const WRITING_VERB = /write|edit|create|update|replace|insert|append|patch|move|rename|delete|format|refactor/i;
const PATH_ARGUMENT = /path|file(_?name)?s?$|^(source|destination)$/i;

export function toolUseOf({ tool_name, tool_input }: Event): ToolUse | undefined {
  const path = tool_input.file_path ?? tool_input.notebook_path;
  if (EDIT_TOOLS.has(tool_name) && typeof path === 'string') return { kind: 'edit', paths: [path] };
  if ((tool_name === 'Bash' || tool_name === 'PowerShell') && typeof tool_input.command === 'string') {
    const command = commandIn(tool_name === 'Bash' ? 'posix' : 'powershell', tool_input.command);
    return { ...command, inBackground: tool_input.run_in_background === true };
  }
  const paths = isWritingMcpTool(tool_name) ? pathArguments(tool_input) : [];
  return paths.length > 0 ? { kind: 'foreign', paths } : undefined;
}

/** Hooks are not told what an MCP tool does, so its name must say. Our own tools give their verdict themselves. */
function isWritingMcpTool(name: string): boolean {
  const { server = '', tool = '' } = MCP_TOOL.exec(name)?.groups ?? {};
  return WRITING_VERB.test(tool) && !server.includes('keepgreen');
}

function pathArguments(input: Event['tool_input']): string[] {
  return Object.entries(input)
    .flatMap(([key, value]) => (PATH_ARGUMENT.test(key) ? value : []))
    .filter((value) => typeof value === 'string');
}
