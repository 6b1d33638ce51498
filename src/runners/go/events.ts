// Collects what `go test -json` prints, in bounded memory.

import { z } from 'zod';
import { tryParseJson } from '../../system/json.ts';

export interface PackageLog {
  /** Its import path. */
  name: string;
  /** `running` at the end means that the time ran out. */
  state: 'running' | 'passed' | 'failed' | 'unbuilt' | 'testless';
  tests: Map<string, TestLog>;
  /** The test that started or went on last. */
  latest?: string;
  /** The last lines printed outside any test. */
  output: string[];
  /** A panic with its stack, and the test in whose output it came. */
  panic?: { test?: string; lines: string[] };
  /** Whether the test program reached its end. */
  completed: boolean;
  /** The build that failed: the package's own, or a dependency's. */
  failedBuild?: string;
  /** How long its test program ran. */
  ms?: number;
}

export interface TestLog {
  state: 'running' | 'paused' | 'passed' | 'failed' | 'skipped';
  output: string[];
  ms: number;
}

const eventSchema = z.object({
  Action: z.string(),
  Package: z.string().optional(),
  Test: z.string().optional(),
  Output: z.string().optional(),
  ImportPath: z.string().optional(),
  FailedBuild: z.string().optional(),
  Elapsed: z.number().optional(),
});
type Event = z.infer<typeof eventSchema>;

const MAX_LINES = 200;
/** Long enough to reach where two large values differ. */
const MAX_LINE_LENGTH = 32_000;
/** Go sends a long line in pieces of about a kilobyte. */
const LEAST_PIECE_BYTES = 1000;
const TEST_STATES: Record<string, TestLog['state']> = {
  run: 'running',
  cont: 'running',
  pause: 'paused',
  pass: 'passed',
  fail: 'failed',
  skip: 'skipped',
};
const PACKAGE_STATES: Record<string, PackageLog['state']> = { pass: 'passed', fail: 'failed', skip: 'testless' };
const UNBUILT = /^FAIL\s+(\S+) \[(?:build|setup) failed\]/;
const UNREAD_RESULT = /^(?:ok\s|FAIL\s|--- FAIL|\{"|flag provided but not defined: -json)/;
const FRAMING = /^\s*(?:=== [A-Z]+ |--- [A-Z]+: |FAIL\t|ok {2}\t|exit status \d)/;

export class Transcript {
  readonly packages = new Map<string, PackageLog>();
  /** What the compiler and vet said, by build. */
  readonly builds = new Map<string, string[]>();
  /** What the go command said outside its events. Before Go 1.24 that includes compile errors. */
  readonly remarks: string[] = [];
  readonly #partLines = new Map<Event['Package'], string>();

  /** Gives back the line as a person would read it, if it has any text. */
  read(line: string): string | undefined {
    const event = line.startsWith('{') ? tryParseJson(eventSchema, line) : undefined;
    if (event && this.#holdsBack(event)) return undefined;
    const text = event ? this.#wholeLine(event) : line;
    const unbuilt = UNBUILT.exec(text ?? '')?.[1];
    if (unbuilt && !event?.Test) this.#package(unbuilt).state = 'unbuilt';
    else if (!event) keep(this.remarks, line);
    else if (event.ImportPath) this.#readBuild(event.ImportPath, text);
    else if (event.Package && text !== undefined) readOutput(this.#package(event.Package), event.Test, text);
    else if (event.Package) readAction(this.#package(event.Package), event);
    return text?.startsWith('=== ') ? undefined : text;
  }

  /** Whether Go answered, but not in the events that we know. */
  get isUnreadable(): boolean {
    return this.packages.size === 0 && this.builds.size === 0 && this.remarks.some((line) => UNREAD_RESULT.test(line));
  }

  /** All that the go command, the compiler and vet said. */
  get toolOutput(): string[] {
    return [this.remarks, ...this.builds.values()].flat();
  }

  /** What was said about the build that kept a package from being tested. */
  buildOutput({ name, failedBuild }: PackageLog): string[] {
    const reported = this.builds.get(failedBuild ?? '');
    if (reported) return reported;
    const sections = this.remarks.join('\n').split(/^(?=# [^[])/m);
    const own = sections.filter((section) => section.split(/\s/)[1]?.replace(/_test$/, '') === name);
    return (own.length > 0 ? own : sections).join('').trim().split('\n');
  }

  /** Keeps a piece of a long line until its end comes. */
  #holdsBack({ Package, Output = '' }: Event): boolean {
    if (Output.endsWith('\n') || Buffer.byteLength(Output) < LEAST_PIECE_BYTES) return false;
    this.#partLines.set(Package, ((this.#partLines.get(Package) ?? '') + Output).slice(0, MAX_LINE_LENGTH));
    return true;
  }

  #wholeLine({ Package, Output }: Event): string | undefined {
    if (Output === undefined) return undefined;
    const start = this.#partLines.get(Package) ?? '';
    this.#partLines.delete(Package);
    return (start + Output).replace(/\n$/, '').slice(0, MAX_LINE_LENGTH);
  }

  #readBuild(name: string, text: string | undefined): void {
    const lines = this.builds.get(name) ?? [];
    if (text !== undefined) keep(lines, text);
    this.builds.set(name, lines);
  }

  #package(name: string): PackageLog {
    const log = this.packages.get(name) ?? { name, state: 'running', tests: new Map(), output: [], completed: false };
    this.packages.set(name, log);
    return log;
  }
}

function readAction(log: PackageLog, { Action, Test, FailedBuild, Elapsed = 0 }: Event): void {
  const state = TEST_STATES[Action];
  if (Test === undefined) log.ms = 1000 * Elapsed;
  if (state === undefined || log.state === 'passed') return;
  if (Test !== undefined) {
    const output = state === 'passed' ? [] : (log.tests.get(Test)?.output ?? []);
    log.tests.set(Test, { state, output, ms: 1000 * Elapsed });
    if (state === 'running') log.latest = Test;
  } else if (FailedBuild !== undefined) {
    log.state = 'unbuilt';
    log.failedBuild = FailedBuild;
  } else if (log.state === 'running') log.state = PACKAGE_STATES[Action] ?? log.state;
}

function readOutput(log: PackageLog, test: string | undefined, text: string): void {
  if (test === undefined && (text === 'PASS' || text === 'FAIL')) log.completed = true;
  // After an exit with code 0, Go gives the package's result to the test that was running.
  else if (test !== undefined && text.startsWith(`ok  \t${log.name}\t`)) log.state = 'passed';
  else if (!FRAMING.test(text)) {
    if (/^(?:panic|fatal error): /.test(text)) log.panic = { test, lines: [] };
    if (log.panic && log.panic.lines.length < MAX_LINES) log.panic.lines.push(text);
    keep(log.tests.get(test ?? '')?.output ?? log.output, text);
  }
}

/** Keeps the start and the end of a long text. */
function keep(lines: string[], line: string): void {
  if (lines.push(line) > MAX_LINES * 2) lines.splice(MAX_LINES / 2, MAX_LINES);
}
