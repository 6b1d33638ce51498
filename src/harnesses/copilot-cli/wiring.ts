import { join, resolve } from 'node:path';
import { z } from 'zod';
import { isWithin } from '../../system/paths.ts';
import { homeFolder } from '../../system/state-folder.ts';
import { locate } from '../../workspace/root.ts';
import { claudeCode } from '../claude-code/wiring.ts';
import type { Harness, TrustQuestion } from '../harness.ts';
import { dependencyIn, hookCommand } from '../shared/hook-command.ts';
import { hookGroups, hookSplice, type Subscription } from '../shared/hook-splice.ts';
import { readSetting } from '../shared/jsonc.ts';
import { answerCopilotCli } from './hook.ts';

/** Not `keepgreen.json`, which would be read as the settings of that folder. */
const FILE = 'keepgreen-hooks.json';

const WRITING_TOOLS = '^(Edit|Write|Bash|[Pp]ower[Ss]hell)$';

/** The events that Copilot CLI must send to `keepgreen hook copilot-cli`. */
const SUBSCRIPTIONS: readonly Subscription[] = [
  { event: 'SessionStart' },
  { event: 'PreToolUse', matcher: WRITING_TOOLS },
  // No pattern tells the name of an MCP tool from the others, so these come for every tool.
  { event: 'PostToolUse' },
  { event: 'PostToolUseFailure' },
  { event: 'Stop' },
  { event: 'SubagentStart' },
  { event: 'SubagentStop' },
  { event: 'SessionEnd' },
];

export const copilotCli: Harness = {
  name: 'copilot-cli',
  title: 'Copilot CLI',
  program: 'copilot',
  projectFolder: '.github/hooks',
  userFolder: (env) => resolve(env.COPILOT_HOME || join(homeFolder(env), '.copilot')),
  answer: answerCopilotCli,
  splice(scope, folder) {
    // It runs a project's hooks at the root, wherever it was started.
    const command = hookCommand('copilot-cli', scope, dependencyIn('.'));
    const isBefore = ({ event }: Subscription): boolean => event === 'PreToolUse';
    return hookSplice(scope === 'user' ? join(folder, 'hooks', FILE) : join(folder, FILE), {
      ...hookGroups(SUBSCRIPTIONS, command, 'seconds'),
      // It denies a call whose hook fails, so a keepgreen that is not installed yet would stop every edit.
      ...hookGroups(SUBSCRIPTIONS.filter(isBefore), `${command}; exit 0`, 'seconds'),
    });
  },
  alsoRunsWiringOf: claudeCode,
  trust: { advice: 'start copilot here, and have it trust this folder for future sessions', isLacking: lacksTrust },
};

function lacksTrust({ root, userFolder, env }: TrustQuestion): boolean {
  const folders = z
    .array(z.string())
    .catch([])
    .parse(readSetting(join(userFolder, 'config.json'), 'trustedFolders'));
  return env.COPILOT_ALLOW_ALL !== 'true' && !folders.some((folder) => isWithin(locate(folder), root));
}
