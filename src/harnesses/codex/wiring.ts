import { join, resolve } from 'node:path';
import { parse } from 'smol-toml';
import { attempt } from '../../system/errors.ts';
import { readText } from '../../system/files.ts';
import { homeFolder } from '../../system/state-folder.ts';
import type { Harness } from '../harness.ts';
import { hookCommand, NEAREST_DEPENDENCY } from '../shared/hook-command.ts';
import { hookGroups, hookSplice, type Subscription } from '../shared/hook-splice.ts';
import { answerCodex } from './hook.ts';
import { codexSandbox } from './sandbox.ts';

const WRITING_TOOLS = '^(apply_patch|Bash)$';

/** The events that Codex CLI must send to `keepgreen hook codex`. */
const SUBSCRIPTIONS: readonly Subscription[] = [
  { event: 'SessionStart' },
  { event: 'PreToolUse', matcher: WRITING_TOOLS },
  { event: 'PostToolUse', matcher: '^(apply_patch|Bash|update_plan|mcp__.+)$' },
  { event: 'Stop' },
  { event: 'SubagentStart' },
  { event: 'SubagentStop' },
  { event: 'SessionEnd' },
];

export const codex: Harness = {
  name: 'codex',
  title: 'Codex CLI',
  program: 'codex',
  projectFolder: '.codex',
  userFolder: (env) => resolve(env.CODEX_HOME || join(homeFolder(env), '.codex')),
  answer: answerCodex,
  sandboxIn: (root, env) => (hasFullAccess(codex.userFolder(env)) ? undefined : codexSandbox(root)),
  splice: (scope, folder) =>
    hookSplice(
      join(folder, 'hooks.json'),
      // Hooks run where Codex was started, which may be below the root.
      hookGroups(SUBSCRIPTIONS, hookCommand('codex', scope, NEAREST_DEPENDENCY), 'seconds'),
    ),
  trust: { advice: 'trust the project in Codex, and its hooks with /hooks' },
};

function hasFullAccess(userFolder: string): boolean {
  return attempt(() => parse(readText(join(userFolder, 'config.toml'))))?.sandbox_mode === 'danger-full-access';
}
