// Turns targets into starts of `cargo test`. The options never change how anything is compiled, so the build cache is
// the one that the user's own `cargo test` fills.

import { type Environment, type Exit, type Program, shellScript } from '../../system/process.ts';
import type { Job, Scope, TestId } from '../runner.ts';
import { sparedBy, unitsOf } from '../shared/scope.ts';
import { wordsOf } from './arguments.ts';
import { type Crate, flagOf, type Target } from './crate.ts';
import type { Project } from './project.ts';
import { Transcript } from './transcript.ts';

/** What one start of Cargo covers. */
export interface Batch {
  targets: Target[];
  /** Absent for the project's own command, as it stands. */
  crate?: Crate;
  /** Other crates that are named with it, of which nothing is built. */
  beside?: Crate[];
  /** The tests to run, if not all. */
  names?: string[];
  /** The tests to leave out. */
  spared?: string[];
  /** `serial`: one test at a time, so that a crash has one suspect. `list`: name the tests and run none. */
  mode?: 'serial' | 'list';
}

/** Windows takes no command line of more than 8,000 characters through its shell. */
const MAX_SPARED_LENGTH = process.platform === 'win32' ? 6000 : 100_000;
export const QUIET_TOOLS: Environment = {
  CARGO_TERM_COLOR: 'never',
  CARGO_TERM_QUIET: 'false',
  CARGO_TERM_VERBOSE: 'false',
  CARGO_TERM_PROGRESS_WHEN: 'never',
  RUST_TEST_NOCAPTURE: undefined,
  // No snapshot is written, or passed unseen, by insta, expect-test, snapbox or trybuild.
  INSTA_UPDATE: 'no',
  INSTA_FORCE_PASS: undefined,
  UPDATE_EXPECT: undefined,
  SNAPSHOTS: undefined,
  TRYBUILD: undefined,
};

/**
 * Crate by crate. Cargo merges the features of the crates that are named, and builds anew for each such set. So a start
 * also names those that have no target of its kind: an application then brings its features, as in the whole run.
 */
export function batchesOf(crates: readonly Crate[], targets: readonly Target[]): Batch[] {
  const names = [...new Set(targets.map((target) => target.crate))];
  return names.flatMap((name): Batch[] => {
    const crate = crates.find((candidate) => candidate.name === name);
    const own = targets.filter((target) => target.crate === name);
    const others = crates.filter((other) => other !== crate && other.targets.length > 0);
    if (own.length === crate?.targets.length && others.length === 0) return [{ crate, targets: own }];
    // Cargo takes neither --doc nor --no-run together with targets that are run.
    const groups = [
      own.filter(({ kind, tested }) => tested && kind !== 'doc'),
      own.filter(({ tested }) => !tested),
      own.filter(({ kind }) => kind === 'doc'),
    ];
    return groups
      .filter((group) => group.length > 0)
      .map((group) => ({
        crate,
        targets: group,
        beside: others.filter(({ targetFlags }) => !group.some((target) => targetFlags.includes(flagOf(target)))),
      }));
  });
}

export async function runBatch(
  project: Project,
  batch: Batch,
  job: Job,
): Promise<{ exit: Exit; transcript: Transcript }> {
  const { root, call } = project;
  const transcript = new Transcript(root, batch.targets);
  const env = environmentFor(project, job);
  const exit = await job.launcher.run(
    { ...withOneStream(call.argv[0] ?? 'cargo', argumentsFor(project, batch, job)), cwd: root, env },
    {
      signal: job.signal,
      hasTestInHand: () => transcript.programs.at(-1)?.harness.stage === 'testing',
      onLine(line) {
        const text = transcript.read(line);
        if (batch.mode !== 'list') for (const part of text?.split('\n') ?? []) job.log(part);
      },
    },
  );
  return { exit, transcript };
}

export function environmentFor({ call }: Project, job: Job): Environment {
  return { ...job.env, ...call.env, ...QUIET_TOOLS };
}

function argumentsFor(project: Project, batch: Batch, { stopsEarly }: Job): string[] {
  const { crate, beside = [], names, spared, mode } = batch;
  const named = crate && [crate, ...beside];
  const features = project.features.filter((feature) => named?.some((one) => offers(one, feature)) ?? true);
  const harnessFlags = project.harnessFlags.filter((flag) => mode !== 'serial' || !flag.startsWith('--test-threads'));
  return [
    ...project.subcommand,
    ...(stopsEarly ? [] : ['--no-fail-fast']),
    '--message-format=json',
    ...(named?.map(({ name, version }) => `--package=${name}@${version}`) ?? wordsOf(project.packages)),
    ...targetFlags(project, batch),
    ...features.map((feature) => `--features=${feature}`),
    ...project.flags,
    '--',
    ...harnessFlags,
    ...(names ? ['--exact', ...names] : project.filters),
    ...(spared && !names ? ['--exact', ...spared.map((name) => `--skip=${name}`)] : []),
    ...(mode ? [mode === 'list' ? '--list' : '--test-threads=1'] : []),
  ];
}

function targetFlags(project: Project, { crate, targets, beside }: Batch): string[] {
  if (!crate) return wordsOf(project.targets);
  const mixed = targets.some(({ kind, tested }) => kind === 'doc' || !tested) && targets.length > 1;
  if (mixed && !beside && targets.length === crate.targets.length) return [];
  const flags = targets.map(flagOf);
  return targets.some(({ tested }) => tested) ? flags : [...flags, '--no-run'];
}

function offers({ name, features, dependencies }: Crate, feature: string): boolean {
  const [owner, own] = feature.split(/\??\//);
  return own === undefined
    ? features.includes(feature)
    : [name, ...dependencies.map((one) => one.name)].includes(owner ?? '');
}

/** Cargo names each test program on stderr, and the program answers on stdout. Only one pipe keeps them in order. */
function withOneStream(file: string, args: readonly string[]): Pick<Program, 'file' | 'args'> {
  return process.platform === 'win32'
    ? shellScript(file, [...args, '2>&1'])
    : shellScript('exec "$@" 2>&1', [file, ...args]);
}

/** The starts of Cargo that cover `scope`, if all goes well. */
export function planBatches({ view, filters }: Project, crates: readonly Crate[], scope: Scope): Batch[] {
  const all = crates.flatMap(({ targets }) => targets);
  const allowed = all.filter(({ source }) => !view.excludes(source));
  const units = unitsOf(scope);
  if (!units) {
    return allowed.length === all.length ? [{ targets: all }] : batchesOf(crates, allowed);
  }
  const targets = units.flatMap((name) => allowed.filter(({ unit }) => unit === name));
  // With --exact, the project's own filters would match other tests.
  if (scope.kind !== 'tests') return batchesSparing(crates, targets, filters.length === 0 ? sparedBy(scope) : []);

  const namesIn = (target: Target): string[] =>
    scope.tests.filter(({ unit }) => unit === target.unit).map(({ name }) => name);
  // Our names for doctests and for programs without a harness are not ones that a filter would match.
  const filterable = targets.filter((target) => target.kind !== 'doc' && !namesIn(target).includes(target.name));
  const others = targets.filter((target) => !filterable.includes(target));
  const filtered = batchesOf(crates, filterable).map((batch) => ({ ...batch, names: batch.targets.flatMap(namesIn) }));
  return [...filtered, ...batchesOf(crates, others)];
}

/** A target that spares tests gets a start of its own, or their namesakes in the others would be left out too. */
function batchesSparing(crates: readonly Crate[], targets: readonly Target[], tests: readonly TestId[]): Batch[] {
  const sparing = targets.flatMap((target) => {
    const spared = tests.flatMap(({ unit, name }) => (unit === target.unit ? name : []));
    const canSpare =
      target.kind !== 'doc' && !spared.includes(target.name) && spared.join(' --skip=').length <= MAX_SPARED_LENGTH;
    return canSpare && spared.length > 0 ? batchesOf(crates, [target]).map((batch) => ({ ...batch, spared })) : [];
  });
  const whole = targets.filter((target) => !sparing.some((batch) => batch.targets.includes(target)));
  return [...sparing, ...batchesOf(crates, whole)];
}
