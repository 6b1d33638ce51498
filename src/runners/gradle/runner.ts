import { language } from '../maven/language.ts';
import { outline } from '../maven/outline.ts';
import { recorder } from '../maven/recording/functions.ts';
import { reportingSuite } from '../reporting/suite.ts';
import type { ReportingTool } from '../reporting/tool.ts';
import type { ProjectView, Runner, Selection, Suite } from '../runner.ts';
import { ownCall } from '../shared/own-call.ts';
import { findBuild } from './build.ts';
import { gradle as ecosystem } from './ecosystem.ts';
import { gradleTool, TEST_SOURCE } from './tool.ts';

export const gradle: Runner = { ...ecosystem, language, sources: ecosystem.code, isCalledBy: isGradleCall, detect };

function detect(dir: string, view: ProjectView): Suite[] {
  const build = findBuild(dir, view);
  if (!build) return [];
  const { root, program } = build;
  // The Android folder of an app in another language has no tests, and needs an SDK to say so.
  if (!view.files(root).some(({ path }) => TEST_SOURCE.test(path))) return [];
  const call = ownCall(root, view, [program, 'test'], isGradleCall);
  if (!call) return [];
  const tool = gradleTool(root, view, call);
  const suite = reportingSuite('gradle', tool, outline);
  return [{ ...suite, recorder, select: async (changed, job) => forOneJvm(await suite.select(changed, job), tool) }];
}

/**
 * Any class may use a changed test class with no import. And one that was quick among others may be slow without them, when it
 * has to start a Spring context itself.
 */
function forOneJvm(selection: Selection, { root, view, unitOf }: ReportingTool): Selection {
  if (selection.kind === 'none') return selection;
  return { ...selection, importers: undefined, costly: view.files(root).flatMap(({ path }) => unitOf(path) ?? []) };
}

function isGradleCall([program = '', ...args]: readonly string[]): boolean {
  return /(^|\/)gradlew?(\.bat)?$/.test(program) && args.some((word) => /^[^-]*([tT]est|check)$/.test(word));
}
