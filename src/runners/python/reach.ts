import { existsSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import type { Job, ProjectView, Unreached } from '../runner.ts';
import { watchReads } from '../shared/access-times.ts';
import { filesToReach, realPaths } from '../shared/unreached.ts';
import { bytecodeOf } from './bytecode.ts';
import type { Event } from './events.ts';
import { bytecodeCache } from './probe.ts';
import type { Project } from './project.ts';

const CONFIGURATION =
  /\/(?:pyproject\.toml|setup\.(?:py|cfg)|\.?pytest\.(?:ini|toml)|tox\.ini|(?:uv|poetry|pdm)\.lock|Pipfile(?:\.lock)?|\.python-version|[^/]*requirements[^/]*\.(?:txt|in)|requirements\/[^/]*\.(?:txt|in))$/;
const INSTALLED = /^.*[\\/](?:site|dist)-packages(?=[\\/])/;

/**
 * Call it just before the tests start. The function that it returns gives the traced files that they did not load.
 * The probe sees only its own process: a test's subprocess shows by its read of the source, or of the bytecode.
 */
export function watchImports(
  { root }: Project,
  view: ProjectView,
  job: Job,
): (events: readonly Event[]) => Unreached[] {
  const files = filesToReach(job, { root, view, configuration: CONFIGURATION });
  const sources = files.filter((path) => /\.pyi?$/.test(path));
  const reads = new Map(sources.map((path) => [path, watchReads([path, ...bytecodeOf(path, bytecodeCache(job))])]));
  return (events) => {
    const modules = events.flatMap((event) => (event.event === 'loaded' ? event.files : []));
    const installed = modules.filter((file) => INSTALLED.test(file));
    const loaded = realPaths(modules.filter((file) => !INSTALLED.test(file)).map((file) => resolve(root, file)));
    return files.flatMap((path): Unreached[] => {
      if (loaded.has(path)) return [];
      const oldBuild = installed.find((file) => isCopyOf(path, file));
      if (oldBuild) return [{ path, why: 'the tests import an installed copy', oldBuild }];
      return reads.get(path)?.().length ? [] : [{ path }];
    });
  };
}

/** Whether both would be imported by the same name. */
function isCopyOf(path: string, installed: string): boolean {
  const name = installed.replace(INSTALLED, '');
  return path.endsWith(name) && !existsSync(join(path.slice(0, -name.length) + sep, '__init__.py'));
}
