// What becomes of each step of a watched command, and what a test tool needs of the steps before it.

import { resolve } from 'node:path';
import { operands, programName } from '../../commands/options.ts';
import { innermost, meaningOfCall, roleOf } from '../../commands/programs.ts';
import type { Role } from '../../commands/rule.ts';
import type { Step } from './answering.ts';
import type { Written } from './outputs.ts';

export interface SortedStep extends Step {
  role: Role;
}

/** Package managers tell a step the name of its script. */
const SCRIPT_FOR_CHECKING = /^(test:)?(lint|type-?check|check-types)\b/;
/** These keep something alive or loaded for the program that they start. */
const HOLDS_SOMETHING = /^(xvfb-run|nyc|c8|sudo|doas)$/;

/** `earlier` are the steps so far. */
export function sortStep(step: Step, earlier: readonly SortedStep[]): SortedStep {
  const { role, nature } = meaningOfCall(step.argv);
  // A build may well use a formatter or a compiler for its own ends.
  if (role === 'check' && earlier.some((one) => leadsTo(one, step) && isUnknown(one)))
    return { ...step, role: 'incidental' };
  if (role === 'other' && SCRIPT_FOR_CHECKING.test(step.env.npm_lifecycle_event ?? ''))
    return { ...step, role: nature === 'builds' ? 'check' : 'incidental' };
  // What a wrapper makes of a test tool shows only when that starts.
  return { ...step, role: role === 'tests' && isWrapped(step) ? 'other' : role };
}

/** Whether it may hold calls of test tools that we can take over. */
export function isWorthWatching({ role }: SortedStep): boolean {
  return role === 'scripts' || role === 'other';
}

/** Whether it may be the command's way of running tests. */
export function mayTest({ role }: SortedStep): boolean {
  return role === 'other' || role === 'tests' || role === 'cached';
}

/**
 * Whether `call` may depend on more than the files that were `written` before it. A step that has written some is taken
 * for a build. Any other may have started a server or reset a database.
 */
export function needsCommand(call: Step, earlier: readonly SortedStep[], written: readonly Written[]): boolean {
  const around = earlier.filter((step) => leadsTo(step, call));
  if (around.some((step) => isUnknown(step) || HOLDS_SOMETHING.test(wrapperOf(step)))) return true;
  // A task runner may run anything, and writes files for that too.
  if (earlier.some(({ role }) => role === 'cached')) return true;
  const before = earlier.filter((step) => !around.includes(step) && step.role === 'other');
  const outermost = before.filter((step) => !before.some((other) => leadsTo(other, step)));
  return outermost.some((step) => {
    const end = earlier.find((next) => next.at > step.at && !leadsTo(step, next))?.at ?? Infinity;
    return !written.some(({ at }) => step.at <= at && at <= end);
  });
}

export function removedBy(steps: readonly SortedStep[]): string[] {
  return steps
    .filter(({ role }) => role === 'removes')
    .flatMap(({ argv, dir }) => operands(innermost(argv).slice(1)).map((name) => resolve(dir, name)));
}

function leadsTo(step: Step, later: Step): boolean {
  return later.lineage !== step.lineage && later.lineage.startsWith(step.lineage);
}

function isUnknown({ argv }: Step): boolean {
  return roleOf(argv) === 'other';
}

function isWrapped({ argv }: Step): boolean {
  return innermost(argv) !== argv;
}

/** Node's preload sees a program as the script that Node runs. */
function wrapperOf({ argv: [first = '', second = ''] }: Step): string {
  return programName(programName(first) === 'node' ? second : first);
}
