// Finds what went wrong in the free text of a tool that has no machine-readable report.

import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { attempt } from '../../system/errors.ts';
import { isWithin } from '../../system/paths.ts';
import type { Place } from '../runner.ts';
import { contrastWithin } from './contrast.ts';

export interface Explanation {
  message: string;
  /** The first belongs to `message`. */
  places: Place[];
}

export interface OutputReader {
  read(line: string): void;
  explain(): Explanation;
}

/** A line that may be the error, with the lines around it. */
interface Clue {
  line: string;
  before: string[];
  after: string[];
  /** The last line that was a bare path: linters print one above each file's findings. */
  heading: string;
}

const MAX_LINE_LENGTH = 1000;
const MAX_MESSAGE_LENGTH = 400;
const MAX_CLUES_PER_KIND = 30;
const LINES_AFTER = 12;
const LINES_IN_TAIL = 3;
const LINES_REMEMBERED = 16;

/** Almost every line of a large log is dismissed by this one test. */
const SUSPECT = /err|fail|fatal|panic|assert|exception|not ok|undefined|expect|fault|abort|\*\*\*|[✗✖×]|:\d+:\d+: /i;
const HEADING = /^(?:\S*\[\d+m)?(?:\/|[A-Z]:\\)[^:]*\.\w+(?:\S\[\d+m)*$/;
/** What make, package managers and compilers print about an error that was already told. */
const ECHO =
  /^(?:g?make(?:\[\d+\])?: (?:\*\*\* \[|Target |Entering|Leaving)|npm (?:ERR!|error|warn)|> |\$ |\++ |\s*ELIFECYCLE|error Command failed|info Visit|collect2:|error: (?:could not compile|aborting due|test failed|script )|\S*(?:cc|\+\+|clang) .*-[co] )/;
const HARMLESS = /^\W*(?:ok|pass(?:ed)?|warn(?:ing)?)\b|^\s*[✓✔]|: (?:warning|note):|\b(?:0|no) (?:errors?|fail)/i;

const FILE = String.raw`(?<file>(?:[A-Z]:)?[^\s:()'"]+\.\w+)`;
const DIAGNOSTICS = [
  /^(?<file>\S[^:]*):(?<line>\d+)(?::\d+)?(?::| -) (?:fatal )?error:? (?<text>.*)/,
  /^(?<file>\S[^:(]*)\((?<line>\d+),\d+\): error:? (?<text>.*)/,
  /^\[ERROR\] (?<file>.+\.\w+):\[(?<line>\d+),\d+\] (?<text>.*)/,
  /^\s+(?<line>\d+):\d+\s+error\s+(?<text>.*)/,
  new RegExp(String.raw`^(?:vet: )?${FILE}:(?<line>\d+):\d+: (?<text>.*)`),
  /(?<text>undefined reference to .*)/,
];
const PANIC = /^(?:panic|fatal error): /;
const FAILURE =
  /\bFAIL(?:ED|URE)?\b|^\s*not ok\b|\w(?:Error|Exception)(?: \[\w+\])?:|^\s*(?:[Ee]rror|fatal)(?:\[\w+\])?:|Assertion .*failed|panicked at|panic:|: Failure$|Segmentation fault|^\s*[✗✖×]/;
const COMPLAINT = /\b(?:errors?|fail(?:s|ed|ure)?|fatal|expected|aborted)\b|\*\*\* /i;
/** The kinds of clue, the most telling first. */
const KINDS: readonly (readonly RegExp[])[] = [DIAGNOSTICS, [PANIC], [FAILURE], [COMPLAINT]];

const VALUES = /\b(?:expected|actual|got|want|received|left|right|which is)\b/i;
const MENTION = new RegExp(String.raw`${FILE}(?::|"?,? line )(?<line>\d+)`, 'g');

/** Reads any amount of output in flat memory. Relative paths in it are taken from `root`. */
export function explainOutput(root: string): OutputReader {
  const clues = KINDS.map((): Clue[] => []);
  const recent: string[] = [];
  let count = 0;
  let previous = '';
  let heading = '';
  let open: Clue[] = [];

  function remembered(): string[] {
    const oldest = count % LINES_REMEMBERED;
    return [...recent.slice(oldest), ...recent.slice(0, oldest)];
  }

  function consider(line: string): void {
    if (ECHO.test(line) || HARMLESS.test(line)) return;
    const found = clues[KINDS.findIndex((patterns) => patterns.some((pattern) => pattern.test(line)))];
    if (!found || found.length >= MAX_CLUES_PER_KIND) return;
    const clue: Clue = { line, before: remembered(), after: [], heading };
    found.push(clue);
    open.push(clue);
  }

  return {
    read(whole) {
      if (whole === '' || whole === previous) return;
      previous = whole;
      const line = whole.length > MAX_LINE_LENGTH ? cutLine(whole) : whole;
      recent[count++ % LINES_REMEMBERED] = line;
      if (open.length > 0) open = open.filter(({ after }) => after.push(withoutColour(line)) < LINES_AFTER);
      if (HEADING.test(line)) heading = withoutColour(line);
      else if (SUSPECT.test(line)) consider(withoutColour(line));
    },
    explain() {
      const [first, ...others] = (clues.find((found) => found.length > 0) ?? []).map((clue) => interpret(clue, root));
      if (first) return { ...first, places: [first, ...(first.places.length > 0 ? others : [])].flatMap(firstPlace) };
      return { message: tailOf(remembered()), places: [] };
    },
  };
}

/** Explains output that is already in memory. */
export function explainLines(root: string, lines: readonly string[]): Explanation {
  const output = explainOutput(root);
  for (const line of lines) output.read(line);
  return output.explain();
}

/** The places in the project that `lines` name, as `a.c:3` or as a frame of a stack trace. */
export function placesMentioned(root: string, lines: readonly string[]): Place[] {
  return lines
    .flatMap((text) => [...text.slice(0, MAX_LINE_LENGTH).matchAll(MENTION)])
    .flatMap(({ groups }) => placeIn(root, groups?.file ?? '', groups?.line));
}

/** Joins lines of a tool's output into one of bounded length. */
export function oneLine(lines: readonly string[]): string {
  const text = contrastWithin(withoutColour(lines.join(' ')).replace(/\s+/g, ' ').trim());
  return text.length > MAX_MESSAGE_LENGTH ? `${text.slice(0, MAX_MESSAGE_LENGTH)}...` : text;
}

export function withoutColour(line: string): string {
  return line.includes('\u001b') ? stripVTControlCharacters(line) : line;
}

/** What tells two long values apart may lie far past the cut. */
function cutLine(line: string): string {
  const start = line.slice(0, MAX_LINE_LENGTH);
  return VALUES.test(start) ? contrastWithin(line).slice(0, MAX_LINE_LENGTH) : start;
}

function interpret({ line, before, after, heading }: Clue, root: string): Explanation {
  const diagnostic = DIAGNOSTICS.map((pattern) => pattern.exec(line)?.groups).find(Boolean);
  if (diagnostic) {
    const places = placeIn(root, diagnostic.file ?? heading, diagnostic.line);
    return { message: oneLine([places.length > 0 || !diagnostic.line ? (diagnostic.text ?? line) : line]), places };
  }
  const details = after.filter((text) => !ECHO.test(text));
  // Python prints its frames before the error, the deepest last; Node puts the place of a syntax error there.
  const frames = before.map(withoutColour).filter((text) => /^ +File "|^\S+:\d+$/.test(text));
  return {
    message: oneLine([line, ...(VALUES.test(line) ? [] : valuesIn(details))]),
    places: placesMentioned(root, [line, ...frames.reverse(), ...details]),
  };
}

/** The paragraph that gives expected and actual. */
function valuesIn(lines: readonly string[]): string[] {
  const start = lines.findIndex((text) => VALUES.test(text));
  const paragraph = start < 0 ? [] : lines.slice(start);
  const end = paragraph.findIndex((text) => !VALUES.test(text) && !/^\s+(?!at )\S/.test(text));
  return end < 0 ? paragraph : paragraph.slice(0, end);
}

function placeIn(root: string, path: string, line: string | undefined): Place[] {
  const file = resolve(root, path.replace(/^\/\/\//, '/'));
  return line && isWithin(root, file) && !file.includes('node_modules') && isFile(file)
    ? [{ file, line: Number(line) }]
    : [];
}

function isFile(path: string): boolean {
  return attempt(() => statSync(path).isFile()) ?? false;
}

function firstPlace({ places }: Explanation): Place[] {
  return places.slice(0, 1);
}

function tailOf(recent: readonly string[]): string {
  const lines = recent.map(withoutColour).filter((line) => line.trim() !== '');
  const own = lines.filter((line) => !ECHO.test(line));
  return oneLine((own.length > 0 ? own : lines).slice(-LINES_IN_TAIL)) || 'failed with no output';
}
