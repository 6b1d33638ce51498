import { existsSync } from 'node:fs';
import { extname, join } from 'node:path';
import { entriesOf, readIfPresent } from '../../system/files.ts';
import { isWithin } from '../../system/paths.ts';
import type { Job, TestResult, Unreached } from '../runner.ts';
import { filesToReach, realPaths, testedUnits } from '../shared/unreached.ts';
import { type Module, type Project, withDependents } from './project.ts';
import { copiesOf, type Reads } from './reads.ts';

type SourceSet = 'main' | 'test';

const CONFIGURATION = /\/(?:pom\.xml|mvnw(?:\.cmd)?|\.mvn\/.*)$/;
const GOALS: Record<SourceSet, string> = { main: 'compile', test: 'testCompile' };
/** Their compilers leave no list of what they read. */
const PLUGINS: Record<string, RegExp> = { '.kt': /kotlin/, '.scala': /scala/, '.groovy': /groovy|gmaven/ };

/** The traced files that are no compiled source on the class path of a test that ran, and that nothing has used. */
export function findUnreached(project: Project, tests: readonly TestResult[], reads: Reads, job: Job): Unreached[] {
  const { root, view, modules } = project;
  const tested = testedUnits(tests);
  const sharesTests = ({ dir }: Module): boolean => view.read(join(dir, 'pom.xml'))?.includes('test-jar') ?? false;
  const used = modules.filter((module) => withDependents(project, [module]).some(({ unit }) => tested.has(unit)));
  const classPath = used.flatMap((module) => {
    const sets: SourceSet[] = tested.has(module.unit) || sharesTests(module) ? ['main', 'test'] : ['main'];
    return sets.map((set) => ({ folder: join(module.dir, 'src', set), compiled: compiledIn(module, set) }));
  });
  const hasCompiler = (path: string): boolean =>
    modules.some(({ uses }) => uses.some((artifact) => PLUGINS[extname(path)]?.test(artifact)));
  const isReached = (path: string): boolean =>
    classPath.some(({ folder, compiled }) => {
      if (isWithin(join(folder, 'resources'), path))
        return reads.wasUsed(path) === undefined || !copiesOf(project, path).some(existsSync);
      if (!path.endsWith('.java')) return isWithin(folder, path) && hasCompiler(path);
      return compiled.size > 0 ? compiled.has(path) : isWithin(join(folder, 'java'), path);
    });
  const isInUnused = (path: string): boolean =>
    modules.some((module) => !used.includes(module) && isWithin(join(module.dir, 'src'), path));
  return filesToReach(job, { root, view, configuration: CONFIGURATION })
    .filter((path) => !isReached(path) && (isInUnused(path) || !reads.wasUsed(path)))
    .map((path) => ({ path, why: isInUnused(path) ? 'no test uses its module' : undefined, isCertain: true }));
}

/** The compiler plugin's own list of its inputs. Empty if the module builds into another folder than `target`. */
function compiledIn({ dir }: Module, set: SourceSet): Set<string> {
  const status = join(dir, 'target', 'maven-status', 'maven-compiler-plugin', GOALS[set]);
  const lists = entriesOf(status).map(({ name }) => readIfPresent(join(status, name, 'inputFiles.lst')));
  return realPaths(lists.flatMap((list) => list?.toString().split(/\r?\n/) ?? []));
}
