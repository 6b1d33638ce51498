import { language } from '../maven/language.ts';
import { outline } from '../maven/outline.ts';
import { reportingSuite } from '../reporting/suite.ts';
import type { ProjectView, Runner, Suite } from '../runner.ts';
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
  return call ? [reportingSuite('gradle', gradleTool(root, view, call), outline)] : [];
}

function isGradleCall([program = '', ...args]: readonly string[]): boolean {
  return /(^|\/)gradlew?(\.bat)?$/.test(program) && args.some((word) => /^[^-]*([tT]est|check)$/.test(word));
}
