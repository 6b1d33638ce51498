import { join, resolve } from 'node:path';
import { homeFolder } from '../../system/state-folder.ts';
import type { Harness } from '../harness.ts';
import { hookCommand, NEAREST_DEPENDENCY } from '../shared/hook-command.ts';
import { hookGroups, hookSplice, type Subscription } from '../shared/hook-splice.ts';
import { readSetting } from '../shared/jsonc.ts';
import { answerQwenCode } from './hook.ts';

const WRITING_TOOLS = '^(edit|write_file|notebook_edit|run_shell_command)$';
const WRITING_AND_LIST_TOOLS = '^(edit|write_file|notebook_edit|run_shell_command|todo_write|mcp__.+)$';

/** The events that Qwen Code must send to `keepgreen hook qwen-code`. */
const SUBSCRIPTIONS: readonly Subscription[] = [
  { event: 'SessionStart' },
  { event: 'PreToolUse', matcher: WRITING_TOOLS },
  { event: 'PostToolUse', matcher: WRITING_AND_LIST_TOOLS },
  { event: 'PostToolUseFailure', matcher: WRITING_TOOLS },
  { event: 'Stop' },
  { event: 'SubagentStop' },
  { event: 'SessionEnd' },
];

export const qwenCode: Harness = {
  name: 'qwen-code',
  title: 'Qwen Code',
  program: 'qwen',
  projectFolder: '.qwen',
  userFolder: (env) => resolve(env.QWEN_HOME || join(homeFolder(env), '.qwen')),
  answer: answerQwenCode,
  splice: (scope, folder) =>
    hookSplice(
      join(folder, 'settings.json'),
      // Old versions know only milliseconds, and new ones take a timeout of 1000 or more as such.
      hookGroups(SUBSCRIPTIONS, hookCommand('qwen-code', scope, NEAREST_DEPENDENCY), 'milliseconds'),
    ),
  hindrance: (file) =>
    readSetting(file, 'disableAllHooks') === true ? `take "disableAllHooks" out of ${file}` : undefined,
};
