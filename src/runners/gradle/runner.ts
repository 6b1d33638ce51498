import { join } from 'node:path';
import { ancestors } from '../../system/paths.ts';
import { ownCall } from '../make/own-call.ts';
import { language } from '../maven/language.ts';
import { outline } from '../maven/outline.ts';
import { reportingSuite } from '../reporting/suite.ts';
import type { ProjectView, Runner, Suite } from '../runner.ts';
import { gradle as ecosystem, SETTINGS } from './ecosystem.ts';
import { gradleTool, TEST_SOURCE } from './tool.ts';

export const gradle: Runner = { ...ecosystem, language, sources: ecosystem.code, isCalledBy: isGradleCall, detect };

function detect(dir: string, view: ProjectView): Suite[] {
  const holds = (folder: string, names: readonly string[]): boolean =>
    names.some((name) => view.read(join(folder, name)) !== undefined);
  // A project that can be built with both is tested once, by Maven.
  if (!holds(dir, ecosystem.manifests) || (holds(dir, ['pom.xml']) && !view.ownCall)) return [];
  const root = ancestors(dir, view.top).find((folder) => holds(folder, SETTINGS)) ?? dir;
  // The Android folder of an app in another language has no tests, and needs an SDK to say so.
  if (!view.files(root).some(({ path }) => TEST_SOURCE.test(path))) return [];
  const wrapper = process.platform === 'win32' ? 'gradlew.bat' : 'gradlew';
  const call = ownCall(root, view, [holds(root, [wrapper]) ? `./${wrapper}` : 'gradle', 'test'], isGradleCall);
  return call ? [reportingSuite('gradle', gradleTool(root, view, call), outline)] : [];
}

function isGradleCall([program = '', ...args]: readonly string[]): boolean {
  return /(^|\/)gradlew?(\.bat)?$/.test(program) && args.some((word) => /^[^-]*([tT]est|check)$/.test(word));
}
