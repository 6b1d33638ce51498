// What several tools' outputs have in common.

import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Diagnostic } from '../model/checks.ts';
import { explainLines } from '../runners/shared/output.ts';
import { attempt } from '../system/errors.ts';
import type { Output, Report } from './checker.ts';

const MAX_LINE_LENGTH = 2000;
const PLACED = [
  /^\s*(?:vet: |--> |\[\w+\] )?(?<file>(?:[A-Z]:)?[^:]+):(?<line>\d+)(?::\d+)?(?:[:\s-]+(?<text>.*))?$/,
  /^\s*(?<file>[^:]+?)\((?<line>\d+),\d+\): (?<text>.*)/,
  /^(?<file>[^:]+): line (?<line>\d+), col \d+, (?<text>.*)/,
];
/** A line under a heading that names the file, as ESLint and its kin print them. */
const UNDER_HEADING = /^\s+(?:[✖⚠]\s+)?(?<line>\d+):\d+\s+(?<text>.*)/;

export function reportOf(output: Output, dir: string, diagnostics: Diagnostic[], isPartial = false): Report {
  const failure = output.code === 0 ? undefined : explainLines(dir, linesOf(output)).message;
  return { diagnostics, isPartial, failure: failure === '' ? `exit code ${output.code}` : failure };
}

export function linesOf({ stdout, stderr }: Output): string[] {
  return `${stdout}\n${stderr}`.split(/\r?\n/);
}

/** The lines of free text that name a line of a file that exists. */
export function placedDiagnostics(lines: readonly string[], dir: string): Diagnostic[] {
  const fileAt = (name: string): string | undefined =>
    attempt(() => statSync(resolve(dir, name), { throwIfNoEntry: false }))?.isFile() ? resolve(dir, name) : undefined;
  const texts = lines.map((line) => line.slice(0, MAX_LINE_LENGTH));
  let heading: string | undefined;
  return texts.flatMap((text, index) => {
    const groups = [UNDER_HEADING, ...PLACED].map((pattern) => pattern.exec(text)?.groups).find(Boolean);
    if (!groups) {
      heading = fileAt(text.trim()) ?? heading;
      return [];
    }
    const file = groups.file === undefined ? heading : fileAt(groups.file);
    // rustc and ruff put the place under the message.
    const message = groups.text || (text.includes('-->') ? texts[index - 1] : '') || '';
    return file ? { file, line: Number(groups.line), message: message.replace(/\s+/g, ' ').trim() } : [];
  });
}

/** The JSON in an output, without what a wrapper printed before it. */
export function jsonIn(stdout: string): string {
  return stdout.slice(Math.max(0, stdout.search(/^[[{]/m)));
}
