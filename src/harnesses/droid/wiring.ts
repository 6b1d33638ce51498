import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { attempt } from '../../system/errors.ts';
import { readText } from '../../system/files.ts';
import { homeFolder } from '../../system/state-folder.ts';
import type { Harness } from '../harness.ts';
import { hookCommand, NEAREST_DEPENDENCY } from '../shared/hook-command.ts';
import { hookGroups, hookSplice, type Subscription } from '../shared/hook-splice.ts';
import { readSetting } from '../shared/jsonc.ts';
import { answerDroid } from './hook.ts';

/** These change no file of the project, or have agents do it whose calls we see. */
const HARMLESS_TOOLS = 'Read|LS|Grep|Glob|FetchUrl|WebSearch|ToolSearch|TodoWrite|AskUser|ExitSpecMode|Skill|Task\\w*';

/** The events that Factory Droid must send to `keepgreen hook droid`. */
const SUBSCRIPTIONS: readonly Subscription[] = [
  { event: 'SessionStart' },
  { event: 'PreToolUse', matcher: '^(Create|Edit|MultiEdit|ApplyPatch|Execute)$' },
  { event: 'PostToolUse', matcher: `^(?!(${HARMLESS_TOOLS})$).+` },
  { event: 'Stop' },
  { event: 'SessionEnd' },
];

const SETTINGS = 'settings.json';
/** Droid reads the first of these that exists. Each event in it replaces that event's hooks in the settings. */
const HOOK_FILES = ['hooks.json', 'hooks/hooks.json'] as const;
const disabledSchema = z.object({ hooksDisabled: z.literal(true) });

export const droid: Harness = {
  name: 'droid',
  title: 'Factory Droid',
  program: 'droid',
  projectFolder: '.factory',
  userFolder: (env) => join(env.FACTORY_HOME_OVERRIDE || homeFolder(env), '.factory'),
  answer: answerDroid,
  splice(scope, folder) {
    const groups = hookGroups(SUBSCRIPTIONS, hookCommand('droid', scope, NEAREST_DEPENDENCY), 'seconds');
    const settings = join(folder, SETTINGS);
    const inHookFile = hookSplice(hookFileIn(folder) ?? join(folder, HOOK_FILES[0]), groups, { eventsAt: [] });
    const isThere = attempt(() => inHookFile.stateIn(readText(inHookFile.path))) !== 'absent';
    // Ours go where the user's own are, so that they replace none of those.
    return !isThere && readSetting(settings, 'hooks') ? hookSplice(settings, groups) : inHookFile;
  },
  hindrance(file, { holdsWiring }) {
    const inSettings = readSetting(file, 'hooks');
    if (readSetting(file, 'hooksDisabled') === true || disabledSchema.safeParse(inSettings).success)
      return `take "hooksDisabled" out of ${file}`;
    const other = holdsWiring && inSettings ? hookFileIn(dirname(file)) : undefined;
    const isReplaced = other && SUBSCRIPTIONS.some(({ event }) => readSetting(other, event));
    return isReplaced ? `move the "hooks" of ${file} into ${other}, which overrides them` : undefined;
  },
};

function hookFileIn(folder: string): string | undefined {
  return HOOK_FILES.map((name) => join(folder, name)).find((path) => existsSync(path));
}
