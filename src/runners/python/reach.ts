import { existsSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { isWithin } from '../../system/paths.ts';
import type { Job, ProjectView, Unreached } from '../runner.ts';
import { watchReads } from '../shared/access-times.ts';
import { FROM_OTHER_CHECKOUT, filesToReach, realPaths } from '../shared/unreached.ts';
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
      const twin = [...loaded].find((file) => !isWithin(view.top, file) && file.endsWith(path.slice(view.top.length)));
      if (twin && dirname(path) !== view.top) return [{ path, why: FROM_OTHER_CHECKOUT, oldBuild: twin }];
      if (!mayHaveRead(events, path)) return [{ path, isCertain: true }];
      return reads.get(path)?.().length ? [] : [{ path }];
    });
  };
}

/** An editor's read moves the access time too. A recorded run shows what it opened itself, and whether it started a process. */
function mayHaveRead(events: readonly Event[], path: string): boolean {
  const isOfFile = (mark: string): boolean => mark.startsWith(`${path} `);
  const traces = events.filter((event) => event.event === 'trace');
  const shared = events.filter((event) => event.event === 'shared');
  return (
    traces.length === 0 ||
    traces.some(({ opaque }) => opaque) ||
    [...traces, ...shared].some(({ functions }) => functions.some(isOfFile))
  );
}

/** Whether both would be imported by the same name. */
function isCopyOf(path: string, installed: string): boolean {
  const name = installed.replace(INSTALLED, '');
  return path.endsWith(name) && !existsSync(join(path.slice(0, -name.length) + sep, '__init__.py'));
}
