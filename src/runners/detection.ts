import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ancestors } from '../system/paths.ts';
import { bazel } from './bazel/runner.ts';
import { filesSuite } from './command/files.ts';
import { FILES, folderOf, loneCallOf } from './command/reading.ts';
import { command } from './command/runner.ts';
import { RUNNERS } from './list.ts';
import { make } from './make/runner.ts';
import { followingRecipes, sourcesOf, suiteOfCall, suiteOfCommand } from './own-commands.ts';
import type { ProjectView, Runner, Suite } from './runner.ts';

/** Runners with a result per test. A `testCommand` goes before them, and Make after. */
const LANGUAGES: readonly Runner[] = RUNNERS.filter((runner) => runner !== command && runner !== make);
const WITH_RECIPES: readonly Runner[] = LANGUAGES.map(followingRecipes);
/** Many projects offer a Bazel build beside the one that their people use. */
const BY_PRECEDENCE: readonly (readonly Runner[])[] = [
  WITH_RECIPES.filter(({ name }) => name !== bazel.name),
  WITH_RECIPES.filter(({ name }) => name === bazel.name),
  [make],
];

export interface Found {
  runner: Runner;
  /** The folder whose manifest led to the suite. */
  dir: string;
  suite: Suite;
}

/** Finds the suites that test a file, by walking up from it. */
export class Detector {
  private readonly known = new Map<string, Found[]>();

  constructor(private readonly view: ProjectView) {}

  suitesFor(path: string): Found[] {
    const dir = ancestors(dirname(path), this.view.top).find((folder) => this.view.testCommands(folder).length > 0);
    return dir ? this.configured(dir, path) : this.detectedFor(path);
  }

  /** The suites of the manifests in `dir` itself. */
  suitesIn(dir: string): Found[] {
    const configured = this.configured(dir);
    return configured.length > 0 ? configured : this.detectedIn([dir]);
  }

  /** A source file goes to the nearest project of its language, and any other file to the nearest project. */
  detectedFor(path: string): Found[] {
    const dirs = ancestors(dirname(path), this.view.top);
    const ownLanguage = WITH_RECIPES.filter(({ sources }) => sources.test(path));
    return (
      firstFound(dirs, (dir) => ownLanguage.flatMap((runner) => this.detect(runner, dir))) ?? this.detectedIn(dirs)
    );
  }

  private detectedIn(dirs: readonly string[]): Found[] {
    const inFolder = (dir: string): Found[] =>
      firstFound(BY_PRECEDENCE, (runners) => runners.flatMap((runner) => this.detect(runner, dir))) ?? [];
    return firstFound(dirs, inFolder) ?? [];
  }

  /** Those of the `testCommand` in `dir` that judge `path`, or all. */
  private configured(dir: string, path?: string): Found[] {
    return this.view.testCommands(dir).flatMap(({ script, covers }, index) => {
      if (path && !covers(path)) return [];
      return this.remembered(`${index} ${dir}`, () => {
        // Of several commands, two may run one tool in one folder.
        const named = (runner: Runner): Runner => ({ ...runner, name: `${runner.name}${index || ''}` });
        const candidates = runnersOf(script, dir).map(named);
        return firstFound(candidates, (runner) => foundBy(runner, dir, this.view)) ?? [];
      });
    });
  }

  private detect(runner: Runner, dir: string): Found[] {
    return this.remembered(`${runner.name} ${dir}`, () => foundBy(runner, dir, this.view));
  }

  private remembered(key: string, find: () => Found[]): Found[] {
    const found = this.known.get(key) ?? find();
    this.known.set(key, found);
    return found;
  }
}

export function suiteKey({ runner, suite }: Found): string {
  return `${runner.name} ${suite.root}`;
}

/** The runners that may run a `testCommand`, each bound to it. The last takes any. */
function runnersOf(script: string, root: string): Runner[] {
  const call = loneCallOf(script);
  const bound = (runner: Runner): Runner => ({
    ...runner,
    detect: (dir, view) => [(call && suiteOfCall(runner, { ...call, dir: folderOf(script, dir) }, view)) ?? []].flat(),
  });
  const folders = [root, folderOf(script, root)];
  const holds = (name: string): boolean => folders.some((dir) => existsSync(join(dir, name)));
  const present = LANGUAGES.filter(({ isCalledBy, manifests }) => isCalledBy && manifests.some(holds));
  const detect = (dir: string, view: ProjectView): Suite[] => {
    const detected = (path: string): Suite[] => new Detector(view).detectedFor(path).map(({ suite }) => suite);
    return [script.includes(FILES) ? filesSuite(script, dir, detected) : suiteOfCommand(script, dir, present, view)];
  };
  return [
    ...LANGUAGES.map(bound),
    { ...command, detect, sources: present.length > 0 ? sourcesOf(present) : command.sources },
  ];
}

function foundBy(runner: Runner, dir: string, view: ProjectView): Found[] {
  return runner.detect(dir, view).map((suite) => ({ runner, dir, suite }));
}

function firstFound<T>(candidates: readonly T[], find: (candidate: T) => Found[]): Found[] | undefined {
  for (const candidate of candidates) {
    const found = find(candidate);
    if (found.length > 0) return found;
  }
  return undefined;
}
