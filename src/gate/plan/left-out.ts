// Browser suites, end-to-end suites and those of examples run only if a `testCommand` names them.

import type { LeftOut } from '../../model/findings.ts';
import type { Found } from '../../runners/detection.ts';
import type { ProjectView } from '../../runners/runner.ts';
import { browserToolsIn } from '../../runners/shared/browsers.ts';
import { relativePosix } from '../../system/paths.ts';

const EXAMPLE_FOLDER = /(^|\/)_*(examples?|samples)(\/|$)/;
const END_TO_END_FOLDER = /(^|[/_-])(e2e|end-to-end)([_-]tests?)?(\/|$)/;

/** The suites that may start, and what is left out: whole suites, and steps of the others. */
export function sortOut<T extends Found>(
  suites: readonly T[],
  view: ProjectView,
): { started: T[]; leftOut: LeftOut[] } {
  const started: T[] = [];
  const leftOut: LeftOut[] = [];
  for (const found of suites) {
    const { root, skippedTools } = found.suite;
    const whole = whyLeftOut(found, view);
    const what = whole ?? skippedTools?.join(', ');
    if (!whole) started.push(found);
    if (what) leftOut.push({ root, what });
  }
  return { started, leftOut };
}

/** By its path from the workspace's root. */
export function isEndToEndFile(name: string): boolean {
  return END_TO_END_FOLDER.test(name) || /(^|\/)(cypress|playwright)\/|\.(cy|e2e)\.\w+$/.test(name);
}

export function whyFolderIsLeftOut(dir: string, { top }: ProjectView): string | undefined {
  const name = relativePosix(top, dir);
  return EXAMPLE_FOLDER.test(name) ? 'an example' : END_TO_END_FOLDER.test(name) ? 'end-to-end' : undefined;
}

function whyLeftOut({ dir, suite }: Found, view: ProjectView): string | undefined {
  if (view.testCommands(dir).length > 0) return undefined;
  // A suite with results per test calls its own tool, and no other step of its recipe.
  const tools = suite.skippedTools || (suite.outline && !suite.hasFileUnits) ? [] : browserToolsIn(suite.definition);
  return tools.join(', ') || whyFolderIsLeftOut(suite.root, view);
}
