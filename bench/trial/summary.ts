// Markdown tables over the results of one or more repositories.

import { median } from '../speed/sampling.ts';
import { outcomeOf } from './answers.ts';
import { isWrongValue } from './mutations.ts';
import type { Call, FaultResult, Miss, Results } from './results.ts';

type Row = Pick<Results, 'name' | 'commits' | 'faults' | 'suiteMs'>;
type Columns = Record<string, (row: Row) => string | number>;

export interface Target {
  name: string;
  measured: string;
  isMet: boolean;
}

const GOOD_WORK: Columns = {
  commits: ({ commits }) => commits.length,
  'reverted whole': ({ commits }) => commits.filter(({ whole }) => whole.outcome === 'reverted').length,
  'so far': ({ commits }) => commits.filter(({ whole }) => isSoFar(whole)).length,
  'unverified whole': ({ commits }) =>
    commits.filter(({ whole }) => whole.outcome === 'unverified' && !isSoFar(whole)).length,
  'file-by-file replays': (row) => ordersOf(row).length,
  'extra calls': (row) => extraCallsOf(row),
  'plain gate: reverts whole': ({ commits }) => commits.filter(({ whole }) => !whole.suite.isGreen).length,
  'plain gate: replays blocked': (row) =>
    ordersOf(row).filter(({ calls }) => calls.some(({ suite }) => !suite.isGreen)).length,
};

const BAD_WORK: Columns = {
  faults: ({ faults }) => faults.length,
  'suite sees': (row) => row.faults.length - withFate(row, 'harmless').length,
  'caught at edit': (row) => withFate(row, 'caught at edit').length,
  'of those, held': (row) => withFate(row, 'caught at edit').filter(({ call }) => call.outcome === 'held').length,
  'named late': (row) => withFate(row, 'named late').length,
  'only at stop': (row) => withFate(row, 'caught only at stop').length,
  missed: (row) => withFate(row, 'missed').length,
  harmless: (row) => withFate(row, 'harmless').length,
  'harmless reverted': (row) => withFate(row, 'harmless').filter(({ call }) => call.outcome === 'reverted').length,
  'plain gate: harmless reverted': (row) => withFate(row, 'harmless').filter(({ call }) => !call.suite.isGreen).length,
};

const SECONDS: Columns = {
  'gate, kept': (row) => seconds(callsOf(row, 'kept').map(({ ms }) => ms)),
  'gate, so far': (row) =>
    seconds(
      callsOf(row, 'unverified')
        .filter(isSoFar)
        .map(({ ms }) => ms),
    ),
  'gate, reverted': (row) => seconds(callsOf(row, 'reverted').map(({ ms }) => ms)),
  'suite, or plain gate': ({ suiteMs }) => seconds(suiteMs),
};

const TOKENS: Columns = {
  'gate, kept': (row) => spread(callsOf(row, 'kept').map(({ tokens }) => tokens)),
  'suite on the same': (row) => spread(callsOf(row, 'kept').map(({ suite }) => suite.tokens)),
  'gate, reverted': (row) => spread(callsOf(row, 'reverted').map(({ tokens }) => tokens)),
  'suite, or plain gate, on the same': (row) => spread(callsOf(row, 'reverted').map(({ suite }) => suite.tokens)),
};

export function summarise(results: readonly Results[]): string {
  const named = results.map((one) => ({ ...one, name: `${one.name} ${one.head.slice(0, 7)}` }));
  const rows = results.length > 1 ? [...named, together(results)] : named;
  const section = (title: string, columns: Columns): string => {
    const cells = rows.map((row) => [row.name, ...Object.values(columns).map((cell) => cell(row))]);
    return table(title, ['repository', ...Object.keys(columns)], cells);
  };
  return [
    targetTable(targetsOf(results)),
    section('Good work', GOOD_WORK),
    section('Bad work', BAD_WORK),
    section('Seconds to a verdict: median (most)', SECONDS),
    section('Tokens: median (most)', TOKENS),
  ].join('\n\n');
}

export function targetTable(targets: readonly Target[]): string {
  const rows = targets.map(({ name, measured, isMet }) => [name, measured, isMet ? 'yes' : 'NO']);
  return table('Targets', ['target', 'measured', 'met'], rows);
}

export function targetsOf(results: readonly Results[]): Target[] {
  const all = together(results);
  const misses = [...all.commits, ...all.faults].flatMap((one) => one.misses);
  const none = (name: string, kind: Miss['kind']): Target => {
    const count = misses.filter((miss) => miss.kind === kind).length;
    return { name, measured: String(count), isMet: count === 0 };
  };
  const seen = all.faults.length - withFate(all, 'harmless').length;
  const caught = (name: string, count: number, share: number): Target => ({
    name,
    measured: `${count} of ${seen}`,
    isMet: count >= share * seen,
  });
  const [extraCalls, replays] = [extraCallsOf(all), ordersOf(all).length];
  const calls = (name: string, share: number): Target => ({
    name,
    measured: `${extraCalls} in ${replays} replays`,
    isMet: extraCalls <= share * replays,
  });
  const values = all.faults.filter(
    ({ kind, fate, call }) => fate !== 'harmless' && isWrongValue(kind) && !isSoFar(call),
  );
  const reverted = values.filter(({ call }) => call.outcome === 'reverted');
  const ofMode = results.some(({ mode }) => mode === 'steps')
    ? [
        ...namingTargets(results),
        {
          name: 'All changed operators and constants reverted, SO FAR aside',
          measured: `${reverted.length} of ${values.length}`,
          isMet: reverted.length === values.length,
        },
        calls('At most 0.02 extra calls per commit, file by file', 0.02),
      ]
    : [
        caught('99% of visible faults caught at the edit', namedAtOnce(all).length, 0.99),
        calls('At most one extra call per commit, file by file', 1),
      ];
  return [
    none('No wrong revert', 'wrong revert'),
    none('No untrue "tests pass"', 'untrue pass'),
    caught('All caught by the stop gate', seen - withFate(all, 'missed').length, 1),
    none('No false alarm at the stop gate', 'false alarm at stop'),
    none('No tree that is not byte-exact', 'inexact tree'),
    none('No commit left unfinished', 'unfinished commit'),
    ...ofMode,
  ];
}

function namingTargets(results: readonly Results[]): Target[] {
  const shares = results
    .map((row) => ({
      name: row.name,
      share: namedAtOnce(row).length / (row.faults.length - withFate(row, 'harmless').length),
    }))
    .filter(({ share }) => !Number.isNaN(share))
    .sort((a, b) => a.share - b.share);
  const [worst] = shares;
  if (!worst) return [];
  const typical = median(shares.map(({ share }) => share));
  const percent = (share: number): string => `${Math.floor(100 * share)}%`;
  const name = 'Faults named before the agent goes on';
  return [
    { name: `${name}: 97%, median over the projects`, measured: percent(typical), isMet: typical >= 0.97 },
    {
      name: `${name}: 90%, worst project`,
      measured: `${percent(worst.share)} (${worst.name})`,
      isMet: worst.share >= 0.9,
    },
  ];
}

function namedAtOnce({ faults }: Row): FaultResult[] {
  return faults.filter(({ fate, call }) => fate === 'caught at edit' || (fate === 'missed' && call.outcome === 'held'));
}

function isSoFar({ text }: Call): boolean {
  return outcomeOf(text) === 'so far';
}

function together(results: readonly Results[]): Row {
  return {
    name: '**all**',
    commits: results.flatMap(({ commits }) => commits),
    faults: results.flatMap(({ faults }) => faults),
    suiteMs: results.flatMap(({ suiteMs }) => suiteMs),
  };
}

function withFate({ faults }: Row, fate: FaultResult['fate']): FaultResult[] {
  return faults.filter((fault) => fault.fate === fate);
}

function ordersOf({ commits }: Row): Row['commits'][number]['orders'] {
  return commits.flatMap(({ orders }) => orders);
}

function extraCallsOf(row: Row): number {
  return ordersOf(row).reduce((sum, { extraCalls }) => sum + extraCalls, 0);
}

/** Faults and whole commits only: file by file, the gate meets trees that it has seen before. */
function callsOf({ commits, faults }: Row, outcome: string): Call[] {
  return [...commits.map(({ whole }) => whole), ...faults.map(({ call }) => call)].filter(
    (call) => call.outcome === outcome,
  );
}

export function seconds(times: readonly number[]): string {
  return spread(times, (ms) => (ms / 1000).toFixed(1));
}

function spread(values: readonly number[], format: (value: number) => string = String): string {
  const sorted = values.toSorted((a, b) => a - b);
  const [middle, most] = [sorted[Math.floor(sorted.length / 2)], sorted.at(-1)];
  return middle === undefined || most === undefined ? '-' : `${format(middle)} (${format(most)})`;
}

export function table(title: string, head: string[], rows: (string | number)[][]): string {
  const lines = [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  return [`### ${title}`, '', ...lines].join('\n');
}
