// Where a Gradle build begins, and what its scripts apply.

import { join } from 'node:path';
import { ancestors } from '../../system/paths.ts';
import { FORMATTERS, type Formatter } from '../maven/formatters.ts';
import type { ProjectView } from '../runner.ts';
import { gradle, SETTINGS } from './ecosystem.ts';

export interface Build {
  root: string;
  /** Its wrapper, if it has one. */
  program: string;
}

/** A project that can be built with both is left to Maven, unless a `testCommand` calls Gradle. */
export function findBuild(dir: string, view: ProjectView): Build | undefined {
  const holds = (folder: string, names: readonly string[]): boolean =>
    names.some((name) => view.read(join(folder, name)) !== undefined);
  if (!holds(dir, gradle.manifests) || (holds(dir, ['pom.xml']) && !view.ownCall)) return undefined;
  const root = ancestors(dir, view.top).find((folder) => holds(folder, SETTINGS)) ?? dir;
  const wrapper = process.platform === 'win32' ? 'gradlew.bat' : 'gradlew';
  return { root, program: holds(root, [wrapper]) ? `./${wrapper}` : 'gradle' };
}

/** Those that any script of the build applies, its convention plugins included. */
export function formattersOf(root: string, view: ProjectView): Formatter[] {
  const lines = view
    .files(root)
    .flatMap(({ path }) => (/\.gradle(\.kts)?$/.test(path) ? (view.read(path)?.split('\n') ?? []) : []))
    .filter((line) => !/^\s*(\/\/|\/?\*)|\bapply[ (]false\b/.test(line));
  return FORMATTERS.filter(({ gradle }) => lines.some((line) => gradle.applied.test(line)));
}
