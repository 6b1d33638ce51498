// Reads what one test program prints. Its JSON format needs a nightly compiler, so this is the text.

import { withoutColour } from '../shared/output.ts';

export type Status = 'passed' | 'failed' | 'skipped';

const STATUSES: Record<string, Status> = { ok: 'passed', FAILED: 'failed', ignored: 'skipped' };
const STARTED = /test (\S.*?)(?: - (?:should panic|compile(?: fail)?))? +\.\.\. (.*)/;
const RESULT = /^(ok|FAILED|ignored)(?:$|, | <)/;
const CAPTURED = /^---- (.+) stdout ----$/;
const MAX_LINES = 200;
/** Long enough to reach where two large values differ. */
const MAX_LINE_LENGTH = 32_000;

export class Libtest {
  readonly results = new Map<string, Status>();
  /** When each result came, in that order. */
  readonly endedAt = new Map<string, number>();
  /** When the first tests began. */
  beganAt = 0;
  /** What each failed test printed. It comes only at the end of the program. */
  readonly captured = new Map<string, string[]>();
  /** The names that `--list` gave. */
  readonly listed: string[] = [];
  /** Everything else. */
  readonly output: string[] = [];
  stage: 'starting' | 'testing' | 'explaining' | 'completed' = 'starting';
  /** The test that has begun and not ended. Known only when tests run one at a time. */
  running: string | undefined;
  #capture: string[] | undefined;

  read(whole: string, now: number): void {
    const line = withoutColour(whole.slice(0, MAX_LINE_LENGTH));
    if (this.stage === 'explaining') this.#readExplanation(line);
    else if (this.stage === 'testing') this.#readProgress(line, now);
    else if (/^running \d+ tests?$/.test(line)) {
      this.stage = 'testing';
      this.beganAt = now;
    } else if (line.endsWith(': test')) this.listed.push(line.slice(0, -': test'.length));
    else keep(this.output, line);
  }

  #readProgress(line: string, now: number): void {
    const [, started, rest = line] = STARTED.exec(line) ?? [];
    if (line.startsWith('test result: ')) this.stage = 'completed';
    else if (line === 'failures:') this.stage = 'explaining';
    else {
      this.running = started ?? this.running;
      const status = STATUSES[RESULT.exec(rest)?.[1] ?? ''];
      if (status === undefined || this.running === undefined) keep(this.output, rest);
      else {
        this.results.set(this.running, status);
        this.endedAt.set(this.running, now);
        this.running = undefined;
      }
    }
  }

  #readExplanation(line: string): void {
    const name = CAPTURED.exec(line)?.[1];
    if (name !== undefined) {
      // A child process may have garbled the line with the result.
      this.results.set(name, 'failed');
      this.#capture = [];
      this.captured.set(name, this.#capture);
    } else if (line.startsWith('test result: FAILED')) this.stage = 'completed';
    else if (line === 'failures:') this.#capture = undefined;
    else if (this.#capture) keep(this.#capture, line);
  }
}

/** Keeps the end of a long text, where the panic is. */
function keep(lines: string[], line: string): void {
  if (lines.push(line) > MAX_LINES * 2) lines.splice(0, MAX_LINES);
}
