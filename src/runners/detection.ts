import { dirname } from 'node:path';
import { ancestors } from '../system/paths.ts';
import { command } from './command/runner.ts';
import { RUNNERS } from './list.ts';
import { make } from './make/runner.ts';
import type { ProjectView, Runner, Suite } from './runner.ts';

/** Runners with a result per test. A `testCommand` goes before them, and Make after. */
const LANGUAGES: readonly Runner[] = RUNNERS.filter((runner) => runner !== command && runner !== make);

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

  /** A source file goes to the nearest project of its language, and any other file to the nearest project. */
  suitesFor(path: string): Found[] {
    const dirs = ancestors(dirname(path), this.view.top);
    const ownLanguage = LANGUAGES.filter(({ sources }) => sources.test(path));
    const configured = this.nearest(dirs, [command]);
    if (configured.length > 0) return configured;
    const own = this.nearest(dirs, ownLanguage);
    if (own.length > 0) return own;
    for (const dir of dirs) {
      const found = this.suitesIn(dir);
      if (found.length > 0) return found;
    }
    return [];
  }

  /** The suites of the manifests in `dir` itself. */
  suitesIn(dir: string): Found[] {
    for (const runners of [[command], LANGUAGES, [make]]) {
      const found = this.nearest([dir], runners);
      if (found.length > 0) return found;
    }
    return [];
  }

  private nearest(dirs: readonly string[], runners: readonly Runner[]): Found[] {
    for (const dir of dirs) {
      const found = runners.flatMap((runner) => this.detect(runner, dir));
      if (found.length > 0) return found;
    }
    return [];
  }

  private detect(runner: Runner, dir: string): Found[] {
    const key = `${runner.name} ${dir}`;
    const found = this.known.get(key) ?? runner.detect(dir, this.view).map((suite) => ({ runner, dir, suite }));
    this.known.set(key, found);
    return found;
  }
}

export function suiteKey({ runner, suite }: Found): string {
  return `${runner.name} ${suite.root}`;
}
