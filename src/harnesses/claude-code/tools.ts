import { commandIn, type Shell, type ToolUse } from '../shared/tool-use.ts';
import { WRITING_VERB } from '../shared/unknown-tools.ts';
import type { Event } from './event.ts';

const EDIT_TOOLS = new Set(['Edit', 'MultiEdit', 'Write', 'NotebookEdit']);
const MCP_TOOL = /^mcp__(?<server>.+?)__(?<tool>.+)$/;
const PATH_ARGUMENT = /path|file(_?name)?s?$|^(source|destination)$/i;

/** These change no file of the project, or have agents do it whose calls we see. */
const HARMLESS_TOOLS = new Set([
  'Read',
  'NotebookRead',
  'Glob',
  'Grep',
  'LS',
  'LSP',
  'WebFetch',
  'WebSearch',
  'ToolSearch',
  'Skill',
  'SlashCommand',
  'Agent',
  'Task',
  'Workflow',
  'SendMessage',
  'TeamCreate',
  'TeamDelete',
  'TaskOutput',
  'TaskStop',
  'BashOutput',
  'KillShell',
  'TodoWrite',
  'TaskCreate',
  'TaskUpdate',
  'TaskGet',
  'TaskList',
  'CronCreate',
  'CronDelete',
  'CronList',
  'ScheduleWakeup',
  'AskUserQuestion',
  'EnterPlanMode',
  'ExitPlanMode',
  'EnterWorktree',
  'ExitWorktree',
  'StructuredOutput',
  'PushNotification',
  'ReportFindings',
  'RefreshMcpTools',
  'RemoteTrigger',
  'ProposeSkills',
  'ProposeGoal',
  'Artifact',
]);
const SHELLS = new Map<string, Shell>([
  ['Bash', 'posix'],
  ['Monitor', 'posix'],
  ['PowerShell', 'powershell'],
]);

type ToolCall = Pick<Event, 'tool_name' | 'tool_input'>;

export function isUnknownTool(call: ToolCall): boolean {
  const isKnown = [HARMLESS_TOOLS, EDIT_TOOLS, SHELLS].some((names) => names.has(call.tool_name));
  return !isKnown && !toolUseOf(call);
}

export function toolUseOf({ tool_name, tool_input }: ToolCall): ToolUse | undefined {
  const path = tool_input.file_path ?? tool_input.notebook_path;
  if (EDIT_TOOLS.has(tool_name) && typeof path === 'string') return { kind: 'edit', paths: [path] };
  const shell = SHELLS.get(tool_name);
  if (shell && typeof tool_input.command === 'string') {
    const inBackground = tool_name === 'Monitor' || tool_input.run_in_background === true;
    return { ...commandIn(shell, tool_input.command), inBackground };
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
