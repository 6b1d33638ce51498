import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt } from '../../system/errors.ts';
import { ancestors } from '../../system/paths.ts';
import type { ProjectView } from '../runner.ts';
import { type Module, rememberByStamp } from '../shared/import-graph.ts';
import { readPyproject } from './manifest.ts';
import { createResolver, type Resolve } from './modules.ts';
import type { Project } from './project.ts';
import { type References, referencesOf } from './references.ts';

const UNREADABLE: References = { names: [], opaque: true, collects: false };

const readReferences = rememberByStamp((path) => attempt(() => referencesOf(readFileSync(path, 'utf8'))) ?? UNREADABLE);

/** Who loads whom in the workspace. Undefined if the project collects its tests in a way of its own. */
export function buildGraph(project: Project, view: ProjectView): Map<string, Module> | undefined {
  const { workspace, settings } = project;
  const files = view.files(workspace.root);
  const sources = new Map(files.filter(isPython).map((file) => [file.path, readReferences(file)]));
  if ([...sources.values()].some(({ collects }) => collects)) return undefined;

  const resolve = resolverFor(workspace.root, [...sources.keys()]);
  const above = (path: string, name: string): string[] =>
    ancestors(dirname(path), workspace.root)
      .map((dir) => join(dir, name))
      .filter((file) => sources.has(file));
  const plugins = pluginNames(project, view).flatMap((name) => resolve(name, workspace.root));

  const graph = new Map<string, Module>();
  for (const [path, { names, opaque }] of sources) {
    const fixtures = settings.isTestFile(path) ? [...above(path, 'conftest.py'), ...plugins] : [];
    const imports = [...names.flatMap((name) => resolve(name, path)), ...above(path, '__init__.py'), ...fixtures];
    graph.set(path, { imports: [...new Set(imports)], opaque });
  }
  for (const { path } of files) if (settings.isDoctestFile(path)) graph.set(path, { imports: [], opaque: true });
  return graph;
}

let lastResolver: { key: string; resolve: Resolve } | undefined;

/** Most edits neither add a file nor remove one. */
function resolverFor(root: string, paths: readonly string[]): Resolve {
  const key = [root, ...paths].join('\0');
  if (lastResolver?.key !== key) lastResolver = { key, resolve: createResolver(root, paths) };
  return lastResolver.resolve;
}

/** Modules that are loaded by configuration: `-p name`, a class in `filterwarnings`, an entry point. */
function pluginNames({ workspace, settings: { words } }: Project, view: ProjectView): string[] {
  const configured = words.flatMap((word, index) =>
    words[index - 1] === '-p' ? word : (word.match(/(?<=^-p)\w[\w.]*|\w+(\.\w+)+/g) ?? []),
  );
  const entryPoints = [workspace.root, ...workspace.members].flatMap((dir) => {
    const { project, tool } = readPyproject(dir, view);
    const groups = Object.values({ ...project?.['entry-points'], ...tool?.poetry?.plugins });
    const setup = ['setup.py', 'setup.cfg'].map((name) => view.read(join(dir, name)) ?? '').join('\n');
    const legacy = setup.includes('pytest11') ? (setup.match(/(?<==\s*)\w[\w.]*/g) ?? []) : [];
    return [...groups.flatMap((group) => Object.values(group)), ...legacy];
  });
  return [...configured, ...entryPoints.map((target) => target.replace(/\s*:.*/, ''))];
}

export function isPython({ path }: { path: string }): boolean {
  return path.endsWith('.py');
}
