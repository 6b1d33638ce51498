import { inspect } from 'node:util';
import { Parser, type Result } from 'tap-parser';
import type { Report, ReportedTest } from './junit.ts';
import { oneLine } from './output.ts';

const VERSION = /^TAP version \d+$/;
const PLAN = /^1\.\.\d+(?:\s+#.*)?$/;
const POINT = /^(?:not )?ok(?: (\d+))?(?: |$)/;
/** Other tools print `ok` too. These lines are TAP and nothing else. */
const SURELY_TAP = /^(?:not ok \d|Bail out!)/;
const STRUCTURE = /^\s*(?:(?:not )?ok\b|\d+\.\.\d|Bail out!|TAP version|# Subtest|\.\.\.$|\}$)/;
const NO_PLAN = 'the TAP stream ends without a plan';
const VALUES = ['expected', 'actual', 'got', 'wanted', 'found'];
/** The parser keeps all that follows a test point, so it is given no more than this. */
const MAX_DETAIL_LINES = 200;
const MAX_LINE_LENGTH = 1000;

/** Reads the Test Anything Protocol from among other output. A command may print several streams, one after another. */
export class TapReader {
  readonly #streams = [new Stream()];
  #detailLines = 0;

  read(whole: string): void {
    // The parser stalls on any other line end than `\n`.
    const line = whole
      .slice(0, MAX_LINE_LENGTH)
      .replace(/[\r\u2028\u2029]/g, ' ')
      .trimEnd();
    this.#detailLines = STRUCTURE.test(line) ? 0 : this.#detailLines + 1;
    if (this.#detailLines > MAX_DETAIL_LINES) return;
    if (this.#streams.at(-1)?.endsBefore(line)) this.#streams.push(new Stream());
    this.#streams.at(-1)?.read(line);
  }

  /** Undefined if the output was not TAP. */
  report(): Report | undefined {
    const reports = this.#streams.filter(({ isTap }) => isTap).map((stream) => stream.end());
    if (reports.length === 0) return undefined;
    return { cases: reports.flatMap(({ cases }) => cases), flaw: reports.find(({ flaw }) => flaw)?.flaw };
  }
}

class Stream {
  isTap = false;
  readonly #parser = new Parser();
  readonly #report = collect(this.#parser);
  #hasPoints = false;
  #plan: 'none' | 'first' | 'last' = 'none';

  endsBefore(line: string): boolean {
    if (VERSION.test(line)) return this.#hasPoints || this.#plan !== 'none';
    if (PLAN.test(line)) return this.#plan !== 'none';
    if (line.startsWith('Bail out!')) return this.#plan === 'last';
    const point = POINT.exec(line);
    return point !== null && (this.#plan === 'last' || (this.#hasPoints && point[1] === '1'));
  }

  read(line: string): void {
    if (PLAN.test(line)) this.#plan = this.#hasPoints || /^1\.\.0\b/.test(line) ? 'last' : 'first';
    this.#hasPoints ||= POINT.test(line);
    this.isTap ||= this.#plan !== 'none' || VERSION.test(line) || SURELY_TAP.test(line);
    this.#parser.write(`${line}\n`);
  }

  end(): Report {
    this.#parser.end();
    const { cases, flaw } = this.#report;
    return {
      cases: cases.map((one) =>
        one.status === 'failed' ? { ...one, message: one.message || oneLine(one.trace) || 'not ok' } : one,
      ),
      flaw: flaw ?? (this.#plan === 'none' ? NO_PLAN : undefined),
    };
  }
}

/** A report that fills as `parser` reads. Subtests come before the point that sums them up, and are named after it. */
function collect(parser: Parser): Report {
  const report: Report = { cases: [] };
  let subtests: Report | undefined;
  const adopt = (name: string): ReportedTest[] => {
    const cases = (subtests?.cases ?? []).map((one) => ({
      ...one,
      group: one.group ? `${name} > ${one.group}` : name,
    }));
    for (const one of cases) report.cases.push(one);
    report.flaw ??= subtests?.flaw;
    subtests = undefined;
    return cases;
  };
  const explain = (line: string): void => {
    const last = report.cases.at(-1);
    if (last?.status === 'failed' && !/^\s*# (?:Subtest|tests|pass|fail|Looks like|test count)\b/.test(line)) {
      last.trace.push(...line.replace(/^\s*#/, '').trimEnd().split('\n'));
    }
  };
  parser.on('child', (child: Parser) => {
    adopt('');
    subtests = collect(child);
  });
  parser.on('assert', (point: Result) => {
    const own = caseOf(point, parser.count);
    const isExplained = adopt(own.name).some(({ status }) => status === 'failed');
    if (own.status !== 'failed' || !isExplained) report.cases.push(own);
  });
  parser.on('comment', explain).on('extra', explain);
  parser.on('complete', () => {
    adopt('');
    report.flaw = flawOf(parser) ?? report.flaw;
  });
  return report;
}

function flawOf({ bailedOut, planStart, planEnd, count, level }: Parser): string | undefined {
  if (bailedOut) return oneLine(['Bail out!', bailedOut === true ? '' : bailedOut]);
  // Some tools print no plan for subtests.
  if (planStart < 0) return level === 0 ? NO_PLAN : undefined;
  const planned = planEnd - planStart + 1;
  return count === planned ? undefined : `the TAP stream has ${count} of ${planned} planned tests`;
}

function caseOf({ name, id, ok, skip, todo, diag, time }: Result, count: number): ReportedTest {
  const test = { group: '', name: name || `test ${id || count}`, ...(time ? { ms: time } : {}) };
  const details: [string, unknown][] = Object.entries(diag ?? {});
  const trace = details.flatMap(([, value]) => (typeof value === 'string' ? value.split('\n') : []));
  if (skip || todo) return { ...test, status: 'skipped', trace };
  return ok
    ? { ...test, status: 'passed', trace: [] }
    : { ...test, status: 'failed', message: messageOf(details), trace };
}

/** From a YAML block. */
function messageOf(details: readonly [string, unknown][]): string {
  const show = (value: unknown): string => (typeof value === 'object' ? inspect(value) : String(value));
  const values = details.filter(([key]) => VALUES.includes(key)).map(([key, value]) => `${key}: ${show(value)}`);
  const said = details.filter(([key]) => key === 'error' || key === 'message').map(([, value]) => show(value));
  return oneLine(values.length > 1 ? values : said.flatMap((text) => text.split('\n')));
}
