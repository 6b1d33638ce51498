// What programs see: the library's result, and the output of `--json`.

export type Outcome = 'kept' | 'reverted' | 'flagged' | 'held' | 'unverified' | 'unchanged' | 'rejected';

export interface Verdict {
  id: string;
  outcome: Outcome;
  /** What the agent reads. */
  text: string;
  files: FileMagnitude[];
  tests: TestSummary;
  /** Present when the answer tells of new diagnostics. */
  checks?: { introduced: IntroducedDiagnostic[] };
}

/** What a type checker or linter says now, and did not say before the agent's changes. */
export interface IntroducedDiagnostic {
  tool: string;
  /** Absent for a check that is judged as a whole. */
  file?: string;
  line?: number;
  message: string;
}

export interface FileMagnitude {
  path: string;
  /** Null for a new file. */
  priorLineCount: number | null;
  nextLineCount: number;
  added: number;
  removed: number;
  deleted?: true;
}

export interface TestSummary {
  scope: 'related' | 'all' | 'none';
  ran: number;
  passed: number;
  /** Failing because of the change. */
  broken: NamedTest[];
  alreadyFailing: NamedTest[];
  /** Failing, and added or edited by the change. */
  newFailing: NamedTest[];
  flaky: NamedTest[];
  fixed: NamedTest[];
  /** Deleted or skipped by the change. */
  lost: NamedTest[];
}

export interface NamedTest {
  name: string;
  file?: string;
  line?: number;
  message?: string;
}

export const NO_TESTS: TestSummary = {
  scope: 'none',
  ran: 0,
  passed: 0,
  broken: [],
  alreadyFailing: [],
  newFailing: [],
  flaky: [],
  fixed: [],
  lost: [],
};
