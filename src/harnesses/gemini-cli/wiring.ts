import { join } from 'node:path';
import type { Harness } from '../harness.ts';
import { dependencyIn, hookCommand } from '../shared/hook-command.ts';
import { hookGroups, hookSplice, type Subscription } from '../shared/hook-splice.ts';
import { answerGeminiCli } from './hook.ts';
import { geminiFolder, geminiSandbox } from './sandbox.ts';

const WRITING_TOOLS = '^(replace|write_file|run_shell_command)$';

/** The events that Gemini CLI must send to `keepgreen hook gemini-cli`. */
const SUBSCRIPTIONS: readonly Subscription[] = [
  { event: 'SessionStart' },
  { event: 'BeforeTool', matcher: WRITING_TOOLS },
  { event: 'AfterTool', matcher: '^(replace|write_file|run_shell_command|write_todos|mcp_.+)$' },
  { event: 'AfterAgent' },
  { event: 'SessionEnd' },
];

export const geminiCli: Harness = {
  name: 'gemini-cli',
  title: 'Gemini CLI',
  program: 'gemini',
  projectFolder: '.gemini',
  userFolder: geminiFolder,
  sandboxIn: geminiSandbox,
  answer: answerGeminiCli,
  splice(scope, folder) {
    // It reads a project's settings only from the folder that it runs in.
    const command = hookCommand('gemini-cli', scope, dependencyIn('.'));
    return hookSplice(join(folder, 'settings.json'), hookGroups(SUBSCRIPTIONS, command, 'milliseconds'));
  },
  trust: { advice: 'trust the folder in Gemini CLI' },
};
