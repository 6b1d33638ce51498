// What the person reads during setup.

import { join } from 'node:path';
import { quoteWord } from '../commands/syntax.ts';
import type { Proposal } from '../data/proposal.ts';
import type { CheckTrial, ListedCheck } from '../model/checks.ts';
import type { DataObstacle } from '../model/findings.ts';
import { describeCheckObstacle } from '../report/checks.ts';
import { describeDataRisk } from '../report/data.ts';
import type { Paint } from '../report/paint.ts';
import { invocation } from '../report/reader.ts';
import { capitalise } from '../report/sentences.ts';
import { count, printable } from '../report/text.ts';
import type { Suite } from '../runners/runner.ts';
import { type Context, readerOf } from '../sessions/context.ts';
import type { LastCalls } from '../sessions/last-calls.ts';
import { isWithin, relativePosix } from '../system/paths.ts';
import { SETTINGS_FILE } from '../workspace/settings.ts';
import type { FileEdit } from './file-edits.ts';
import type { Finding } from './finding.ts';
import type { DataQuestion } from './own-databases.ts';
import type { Part, Plan } from './plans.ts';
import type { Suggestion } from './suggestion.ts';
import type { SetupFault, Suites, TimedRun } from './suites.ts';

const NO_SUITES = 'No test runner was found. Edits stay unverified until keepgreen.json has a testCommand.';

const UNITS_OF_TIME = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

const PREPOSITIONS: Record<FileEdit['action'], string> = { add: 'to', update: 'in', remove: 'from' };

export function describePlan(context: Context, { parts, trust }: Plan): string {
  const { root } = context.here;
  const trusting = {
    grant: section(root, ['trust it, so that keepgreen may run its tests']),
    revoke: section(root, ['stop trusting it']),
  };
  return [...parts.map((part) => describePart(context, part)), ...(trust ? [trusting[trust]] : [])].join('\n');
}

export function describeSuites(context: Context, { suites, leftOut }: Suites): string {
  const started = suites.map((suite) => describeSuite(context, suite));
  const others = leftOut.map(({ root, what }) => printable(`${shorten(context, root) || '.'}  (${what})`));
  return [
    started.length > 0 ? section('The tests that keepgreen runs', started) : NO_SUITES,
    ...(others.length > 0 ? [section('Not run, unless testCommand names them', others)] : []),
  ].join('\n');
}

export function describeDataQuestion(context: Context, obstacle: DataObstacle): string {
  return capitalise(describeDataRisk(obstacle, readerOf(context)));
}

export function describeDataAnswers(context: Context, { obstacle, dir, proposals }: DataQuestion): string {
  const variable = obstacle?.kind === 'shared-data' ? obstacle.database.variable : undefined;
  const values =
    proposals.length > 0 ? proposals : [{ variable: variable ?? 'A_VARIABLE_THAT_THE_TESTS_READ', value: '...' }];
  const env = values.map((one) => `"${one.variable}": ${JSON.stringify(one.value)}`).join(', ');
  return section(`They do not run until ${shorten(context, join(dir, SETTINGS_FILE))} has one of these:`, [
    printable(`{ "env": { ${env} } } for a database of their own, which you create`),
    '{ "disposableData": true } if they may use the one that they find',
  ]);
}

export function listProposals(proposals: readonly Proposal[]): string {
  return printable(proposals.map(({ persons, name }) => `${name} (${persons.address.engine.title})`).join(' and '));
}

export function describeMaking(proposal: Proposal, failure: string | undefined): string {
  const name = listProposals([proposal]);
  return failure ? `Create ${name} yourself, with the project's tables: ${printable(failure)}` : `${name} is ready.`;
}

export function describeSuggestion(
  { env }: Context,
  { command, source }: Suggestion,
  { asks }: { asks: boolean },
): string {
  const saving = `To use it: ${invocation(env)} init --test-command ${quoteWord(command)}`;
  return [section(`By ${source}, the tests run with`, [command]), ...(asks ? [] : [saving])].join('\n');
}

export function describeSaving(command: string): string {
  return section('The testCommand to save in keepgreen.json', [printable(command)]);
}

export function describeSuite(context: Context, { command, root, runner }: Suite): string {
  return printable(`${command}  (${runner}${root === context.here.root ? '' : `, in ${shorten(context, root)}`})`);
}

export function describeCost({ suites, settings }: Suites, { verdict, seconds, isCutOff }: TimedRun): string {
  const selects = suites.every(({ outline }) => outline);
  const perEdit = selects ? 'An edit runs only the tests that it can affect.' : 'Every edit runs all of it.';
  const lines = [
    `The whole suite ${isCutOff ? 'did not end in' : 'took'} ${seconds.toFixed(1)} s. It runs again when the agent stops.`,
    perEdit,
  ];
  if (seconds > settings.timeoutSeconds)
    lines.push(
      `An edit's tests get ${settings.timeoutSeconds} s, so an edit${selects ? ' that needs them all' : ''} stays unverified until the stop.`,
      `Set timeoutSeconds to ${Math.ceil(2 * seconds)}, or set excludeTests or a quicker testCommand, in keepgreen.json.`,
    );
  if (verdict.outcome === 'flagged') lines.push('Tests that already fail never revert an edit.');
  return lines.join('\n');
}

export function describeChecks(context: Context, checks: readonly ListedCheck[]): string {
  const lines = checks.map((check) => describeCheck(context, check));
  return lines.length > 0 ? section('The checks that keepgreen runs', lines) : '';
}

export function describeCheck(context: Context, { command, dir }: ListedCheck): string {
  return printable(dir === context.here.root ? command : `${command}  (in ${shorten(context, dir)})`);
}

export function describeCheckCosts(context: Context, trials: readonly CheckTrial[]): string {
  return section(
    'The checks run after an answer, so an edit does not wait for them. A stop does.',
    trials.map((trial) => describeTrial(context, trial)),
  );
}

export function describeTrial(context: Context, trial: CheckTrial): string {
  const { seconds, diagnostics, obstacle } = trial;
  if (seconds === undefined) return `${describeCheck(context, trial)}: not tried, to save time.`;
  const old = diagnostics > 0 ? `, with ${count(diagnostics, 'old diagnostic')}, for which no edit is blamed` : '';
  return `${describeCheck(context, trial)}: ${obstacle ? describeCheckObstacle(obstacle) : `took ${seconds.toFixed(1)} s${old}.`}`;
}

interface InitOutcome {
  isForUser: boolean;
  fault?: SetupFault;
  /** What the person has yet to do in a harness. */
  hindrances: readonly string[];
  hasChecks: boolean;
}

export function describeOutcome(context: Context, { isForUser, fault, hindrances, hasChecks }: InitOutcome): string {
  const remaining = hindrances.length > 0 ? section('Wired, but keepgreen is not on until you:', hindrances) : '';
  if (fault) {
    const served = hasChecks ? ' The checks run all the same.' : '';
    return `Wired, but ${fault.text}.${served}\nFix: ${fault.fix}\n${remaining}`.trim();
  }
  if (remaining) return remaining;
  return isForUser
    ? `Done. Tests run only in projects where you have run: ${command(context, 'trust')}`
    : `Done. Start your agent in ${context.here.root}\nTo switch keepgreen off: ${command(context, 'uninstall')}`;
}

export function describeFinding({ subject, text, fix }: Finding, paint: Paint): string {
  const indent = '\n       ';
  const line = `${fix ? paint('red', 'FAULT') : paint('green', 'ok   ')}  ${subject}: ${text.replaceAll('\n', indent)}`;
  return fix ? `${line}${indent}Fix: ${fix}` : line;
}

export function describeLastCalls({ here, anywhere }: LastCalls, now: number, isInProject: boolean): string {
  if (anywhere === undefined) return 'has never called keepgreen';
  if (!isInProject) return `last called keepgreen ${describeAge(now - anywhere)}`;
  return here === undefined
    ? `has never called keepgreen in this project, and last did elsewhere ${describeAge(now - anywhere)}`
    : `last called keepgreen in this project ${describeAge(now - here)}`;
}

export function command({ env }: Context, words: string): string {
  return `${invocation(env)} ${words}`;
}

/** Relative to the project, where it is inside. */
export function shorten({ here }: Context, path: string): string {
  return isWithin(here.root, path) ? relativePosix(here.root, path) : path;
}

function describeAge(ms: number): string {
  const [unit, length] = UNITS_OF_TIME.find(([, one]) => ms >= one) ?? [];
  return unit && length ? `${count(Math.floor(ms / length), unit)} ago` : 'less than a minute ago';
}

function describePart(context: Context, { harness, edits, note }: Part): string {
  const lines = edits.map(
    ({ action, splice }) => `${action} ${splice.summary} ${PREPOSITIONS[action]} ${shorten(context, splice.path)}`,
  );
  const notices = edits.flatMap(({ action, splice }) => (action === 'add' && splice.notice) || []);
  return section(harness.title, [
    ...(lines.length > 0 ? lines : ['nothing to change']),
    ...notices,
    ...(note ? [note] : []),
  ]);
}

function section(title: string, lines: readonly string[]): string {
  return [title, ...lines].join('\n  ');
}
