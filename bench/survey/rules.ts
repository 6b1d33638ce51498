// What makes each of the five answers right. No process, no file.

import { saysTestsPass } from '../trial/answers.ts';
import type { Project } from './project.ts';

export const STEPS = ['init', 'harmless', 'fault', 'unloaded', 'stop'] as const;
export type Step = (typeof STEPS)[number];

export interface Answer {
  /** What the agent read, or what `init` printed. At a stop it is the reason for sending the agent back. */
  text: string;
  toPerson: string;
  /** How a call of the program failed, if one did. */
  error: string;
  /** Whether the edit was on disk after the answer. */
  isKept: boolean;
  hasStartedBrowserTests: boolean;
  /** Why a stop right afterwards sent the agent back. Only for a fault whose answer left tests for later. */
  atStop?: string;
}

/** What must hold, and what to say if it does not. */
type Demand = [holds: (answer: Answer) => boolean, complaint: string];

const TESTS_RAN = /(?:^|: )(?:OK: tests pass|KEPT: .* pass(?:es)?\b|RED \w+: .* [1-9]\d* passing)/m;
const PER_TEST = /^(?:(?:OK|KEPT): tests pass \(|SO FAR: [1-9]\d* nearest|KEPT: no new failure; .*\d+ tests? already)/m;
const AS_A_WHOLE = /^KEPT: (?!tests pass).* pass(?:es)?\b/m;
const BROKE_TESTS = /^(?:REVERTED|HELD|FLAGGED)\b.*\d+ tests?\b.*\n(?:.*\n)*?FAIL \S/m;
const UNFINISHED = /was not checked|new failure would not show|\bstill running\b/i;
const BROWSER_NOT_RUN = /not run\b.*(?:\n {2}.*)*(?:playwright|cypress|browser|end-to-end)/i;

const NO_BROWSER: Demand = [({ hasStartedBrowserTests }) => !hasStartedBrowserTests, 'started browser tests'];
const NO_ERROR: Demand = [({ error, text, toPerson }) => !error && !/keepgreen failed/.test(text + toPerson), 'failed'];
const KEPT: Demand = [({ isKept }) => isKept, 'reverted'];
const NO_CLAIM: Demand = [
  ({ text }) => !saysTestsPass(text) && !AS_A_WHOLE.test(text) && !/^SO FAR: (?!no test has loaded)/m.test(text),
  'claims a pass',
];
const NO_BLAME: Demand = [({ text }) => !/^(?:HELD|FLAGGED|REJECTED)\b/m.test(text), 'blamed'];
const NAMED_AS_NOT_RUN: Demand = [
  ({ text, toPerson }) => BROWSER_NOT_RUN.test(`${text}\n${toPerson}`),
  'browser tests not named',
];

const WITH_TESTS: Record<Step, Demand[]> = {
  init: [NO_ERROR, [({ text }) => TESTS_RAN.test(text), 'no test ran']],
  harmless: [
    NO_ERROR,
    KEPT,
    [({ text }) => !AS_A_WHOLE.test(text), 'judged as a whole'],
    [({ text }) => PER_TEST.test(text), 'no result per test'],
  ],
  fault: [
    NO_ERROR,
    [({ atStop = '' }) => !/^FAIL \S/m.test(atStop), 'named only later'],
    [({ text }) => BROKE_TESTS.test(text), 'no failing test named'],
    [({ text, isKept }) => isKept !== /^REVERTED\b/m.test(text), 'disk and answer differ'],
  ],
  unloaded: [NO_ERROR, KEPT, NO_BLAME, NO_CLAIM],
  stop: [
    NO_ERROR,
    [({ text }) => text === '', 'sent back'],
    [({ toPerson }) => !UNFINISHED.test(toPerson), 'unfinished'],
  ],
};

/** Here `init` may fail, as it does wherever no test can run. */
const WITH_BROWSER_TESTS_ONLY: Record<Step, Demand[]> = {
  init: [NAMED_AS_NOT_RUN],
  harmless: [NO_ERROR, KEPT, NO_CLAIM, NAMED_AS_NOT_RUN],
  fault: [NO_ERROR, KEPT, NO_CLAIM],
  unloaded: WITH_TESTS.unloaded,
  stop: [...WITH_TESTS.stop, NAMED_AS_NOT_RUN],
};

/** Nothing if the answer is right. */
export function findComplaint(
  step: Step,
  answer: Answer,
  { hasOnlyBrowserTests }: Pick<Project, 'hasOnlyBrowserTests'>,
): string | undefined {
  const demands = (hasOnlyBrowserTests ? WITH_BROWSER_TESTS_ONLY : WITH_TESTS)[step];
  return [NO_BROWSER, ...demands].find(([holds]) => !holds(answer))?.[1];
}

export function isUnfinished({ text }: Answer): boolean {
  return /^(?:SO FAR|UNVERIFIED: the tests need over)/m.test(text);
}

/** The settings files in which `init` wants to be told which database the tests may use. */
export function findDataQuestions(printed: string): string[] {
  return [...new Set([...printed.matchAll(/do not run until (\S*keepgreen\.json) has/g)].map(([, file = '']) => file))];
}
