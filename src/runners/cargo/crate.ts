import { reachable } from '../../system/collections.ts';
import type { Unit } from '../runner.ts';

/** A member of the workspace. */
export interface Crate {
  name: string;
  version: string;
  dir: string;
  /** Whether a bare `cargo test` in the root tests it. */
  isDefault: boolean;
  features: string[];
  dependencies: { name: string; dir?: string; forTests: boolean }[];
  /** Those that the project's command builds or runs. */
  targets: Target[];
  /** The options that name one of its targets, of any kind. */
  targetFlags: string[];
}

export type Kind = 'lib' | 'bin' | 'test' | 'bench' | 'example' | 'doc';

export interface Target {
  /** `shop:lib`, `shop:doc`, `shop:test:totals`. */
  unit: Unit;
  crate: string;
  kind: Kind;
  name: string;
  /** Its root source file. */
  source: string;
  /** False for a target that `cargo test` only builds. */
  tested: boolean;
}

export function flagOf({ kind, name }: Target): string {
  return kind === 'lib' || kind === 'doc' ? `--${kind}` : `--${kind}=${name}`;
}

/** The crates in `dirs` and those whose tests use them, nearest first. */
export function withDependents(crates: readonly Crate[], dirs: readonly string[]): Crate[] {
  const usersOf = (used: string, forTests: boolean): string[] =>
    crates
      .filter(({ dependencies }) => dependencies.some((one) => one.dir === used && one.forTests === forTests))
      .map(({ dir }) => dir);
  const built = reachable(dirs, (dir) => usersOf(dir, false));
  // A dev-dependency reaches a crate's tests, and not its users.
  const reached = new Set([...built, ...[...built].flatMap((dir) => usersOf(dir, true))]);
  return [...reached].flatMap((dir) => crates.filter((crate) => crate.dir === dir));
}
