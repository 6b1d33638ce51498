import { join, sep } from 'node:path';
import { isWithin, relativePosix } from '../../system/paths.ts';
import type { NamedFunction, ProjectView, Scope, TestId, Unit } from '../runner.ts';
import { unitsOf } from '../shared/scope.ts';
import type { Project } from './project.ts';
import type { Tool } from './recipe.ts';
import type { Shortcuts } from './shortcuts.ts';

/** What the probes are asked to run. `null` sets no limit. */
export interface Request {
  root: string;
  workspace: string;
  importRoots: string[];
  tool: Tool | null;
  args: string[];
  units: Unit[] | null;
  tests: Pair[] | null;
  observed: NamedFunction[];
  /** Files and folders that are never loaded. */
  excluded: Unit[];
  /** Whether xdist's workers, if the project asks for them, are worth their start. */
  parallel: boolean;
}

/** What a request says of how its tests are run. */
export interface RunOptions extends Shortcuts {
  /** Asks to record the functions that each test enters, and names the folder for the bytecode that does it. */
  markedBytecode?: string;
  stopsEarly: boolean;
  /** Only starts the server. Even a conftest.py may empty a database as it loads. */
  loadsNone: boolean;
  /** Asks which modules were loaded. */
  traces: boolean;
  /** The files that hold the list of libraries and the migrated database: see shortcuts.ts. */
  libraries: string;
  database: string;
}

export type Pair = [unit: Unit, name: string];

const FEW_UNITS = 3;

/** `files` are those of the workspace. */
export function requestFor(scope: Scope, project: Project, files: readonly string[], view: ProjectView): Request {
  const { root, workspace, nested, tool, recipe } = project;
  const units = unitsOf(scope) ?? null;
  const excluded = files.filter((path) => isWithin(root, path) && view.excludes(path));
  const ofMembers = files.filter((path) => path.endsWith('.py') && nested.some((member) => isWithin(member, path)));
  return {
    root,
    workspace: workspace.root,
    importRoots: [workspace.root, ...workspace.members].map((dir) => importRootOf(dir, files)),
    tool: tool ?? null,
    args: recipe?.args ?? [],
    units,
    tests: scope.kind === 'tests' ? scope.tests.map(pairOf) : null,
    observed: (scope.kind === 'tests' && scope.observed) || [],
    excluded: [...excluded, ...nested, ...ofMembers].map((path) => relativePosix(root, path)),
    parallel: units === null || units.length > FEW_UNITS,
  };
}

export function pairOf({ unit, name }: TestId): Pair {
  return [unit, name];
}

/** `src`, where that holds packages and is not one itself. */
function importRootOf(dir: string, files: readonly string[]): string {
  const src = join(dir, 'src');
  const packages = files.filter((path) => path.startsWith(src + sep) && path.endsWith(`${sep}__init__.py`));
  return packages.length > 0 && !packages.includes(join(src, '__init__.py')) ? src : dir;
}
