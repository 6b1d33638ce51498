import type { Scope } from '../runner.ts';
import { unitsOf } from '../shared/scope.ts';
import { type Batch, batchesOf } from './batch.ts';
import type { Crate, Target } from './crate.ts';
import type { Project } from './project.ts';

/** The starts of Cargo that cover `scope`, if all goes well. */
export function planBatches({ view }: Project, crates: readonly Crate[], scope: Scope): Batch[] {
  const all = crates.flatMap(({ targets }) => targets);
  const allowed = all.filter(({ source }) => !view.excludes(source));
  const units = unitsOf(scope);
  if (!units) {
    return allowed.length === all.length ? [{ targets: all }] : batchesOf(crates, allowed);
  }
  const targets = units.flatMap((name) => allowed.filter(({ unit }) => unit === name));
  if (scope.kind !== 'tests') return batchesOf(crates, targets);

  const namesIn = (target: Target): string[] =>
    scope.tests.filter(({ unit }) => unit === target.unit).map(({ name }) => name);
  // Our names for doctests and for programs without a harness are not ones that a filter would match.
  const filterable = targets.filter((target) => target.kind !== 'doc' && !namesIn(target).includes(target.name));
  const others = targets.filter((target) => !filterable.includes(target));
  const filtered = batchesOf(crates, filterable).map((batch) => ({ ...batch, names: batch.targets.flatMap(namesIn) }));
  return [...filtered, ...batchesOf(crates, others)];
}
