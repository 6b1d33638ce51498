import { dirname, join } from 'node:path';
import { covers } from '../../languages/syntax-node.ts';
import { remembered } from '../../system/collections.ts';
import type { Place, ProjectView, TestResult } from '../runner.ts';
import type { Target } from './crate.ts';
import { pathOf } from './module-lines.ts';
import { outline } from './outline.ts';

export type Location = Pick<TestResult, 'file' | 'line' | 'origin'>;

/** Where the test `price::tests::sale` of a target is written. `places` are those of its failure, the deepest first. */
export function locateTest(view: ProjectView, target: Target, name: string, places: readonly Place[] = []): Location {
  const segments = segmentsOf(name);
  const file = moduleFile(view, target.source, segments.slice(0, -1));
  // Macros such as rstest make a module of the function, and a test of each case.
  const written = (path: string): ReturnType<typeof outline>['tests'] => {
    const { tests } = outline(path, view.read(path) ?? '');
    const own = segments.findLast((segment) => tests.some((test) => test.name === segment));
    return tests.filter((test) => test.name === own);
  };
  const inTest = places.find((place) => written(place.file).some((test) => covers([test], place.line)));
  const place = inTest ?? { file, line: written(file)[0]?.from ?? mentionOf(view, file, segments.at(-1) ?? '') };
  return { ...place, ...(places[0] !== inTest && { origin: places[0] }) };
}

/** Gives the file of each test of a target, found with no parser. */
export function filesOfTests(view: ProjectView, target: Target): (name: string) => string {
  const fileOf = remembered((modules: string) => moduleFile(view, target.source, modules.match(/\S+/g) ?? []));
  return (name) => fileOf(segmentsOf(name).slice(0, -1).join(' '));
}

function segmentsOf(name: string): string[] {
  return name.split('::').map((segment) => segment.replace(/^r#/, ''));
}

/** Follows a module path as far as it leads to files of their own. */
function moduleFile(view: ProjectView, root: string, modules: readonly string[]): string {
  let file = root;
  let dir = dirname(root);
  for (const module of modules) {
    const path = pathOf(module, view.read(file) ?? '');
    const candidates = path ? [join(dirname(file), path)] : [join(dir, `${module}.rs`), join(dir, module, 'mod.rs')];
    file = candidates.find((candidate) => view.read(candidate) !== undefined) ?? file;
    dir = path ? dirname(file) : join(dir, module);
  }
  return file;
}

/** For a test that a macro generates. */
function mentionOf(view: ProjectView, file: string, name: string): number {
  const lines = (view.read(file) ?? '').split('\n');
  return lines.findIndex((line) => line.split(/\W+/).includes(name)) + 1 || 1;
}
