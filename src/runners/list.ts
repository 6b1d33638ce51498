// For the thin client, the build puts each `ecosystem.ts` in the place of its `runner.ts`.

import { bazel } from './bazel/runner.ts';
import { cargo } from './cargo/runner.ts';
import { cmake } from './cmake/runner.ts';
import { command } from './command/runner.ts';
import type { Ecosystem } from './ecosystem.ts';
import { go } from './go/runner.ts';
import { gradle } from './gradle/runner.ts';
import { javascript } from './javascript/runner.ts';
import { make } from './make/runner.ts';
import { maven } from './maven/runner.ts';
import { php } from './php/runner.ts';
import { python } from './python/runner.ts';
import { ruby } from './ruby/runner.ts';
import type { Runner } from './runner.ts';

export const RUNNERS: readonly Runner[] = [
  command,
  cargo,
  python,
  javascript,
  go,
  maven,
  gradle,
  ruby,
  php,
  cmake,
  bazel,
  make,
];

type NameList = Exclude<keyof Ecosystem, 'name' | 'code' | 'disposable' | 'temporary' | 'variables'>;

/** What all ecosystems together list under `key`. */
export function namesOf(key: NameList): ReadonlySet<string> {
  return new Set(RUNNERS.flatMap((runner) => runner[key] ?? []));
}

export function isDisposable(name: string): boolean {
  return name === '.DS_Store' || RUNNERS.some(({ disposable }) => disposable?.test(name));
}
