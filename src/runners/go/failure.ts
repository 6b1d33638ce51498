// Turns what a failed test printed into a message and a place.

import { resolve } from 'node:path';
import { isWithin } from '../../system/paths.ts';
import type { Place, ProjectView } from '../runner.ts';
import { type Explanation, oneLine } from '../shared/output.ts';

interface Entry {
  place: Place;
  lines: string[];
}

const ENTRY = /^\s+(\S+\.go):(\d+): ?(.*)/;
const FRAME = /^\s+(\S.*\.go):(\d+)(?: \+0x|$)/;

/** Explains the output of a test of the package in `dir`. */
export function explainFailure(output: readonly string[], dir: string, view: ProjectView): Explanation {
  const race = output.indexOf('WARNING: DATA RACE');
  if (race >= 0) return { message: 'data race', places: framesIn(output.slice(race), view) };
  // The output does not tell t.Log from t.Error; the line that printed it does.
  const isLog = ({ file, line }: Place): boolean => /\.Logf?\(/.test(view.read(file)?.split('\n')[line - 1] ?? '');
  const entry = entriesIn(output, dir).find(({ place }) => !isLog(place));
  if (!entry) return { message: oneLine(output.slice(-12)) || 'failed with no message', places: [] };
  const places = view.read(entry.place.file) === undefined ? [] : [entry.place];
  return { message: oneLine(withoutTestifyFrame(entry.lines)), places };
}

/** Explains a panic. Its places are the project's frames, the deepest first. */
export function explainPanic(lines: readonly string[], view: ProjectView): Explanation {
  return { message: oneLine(lines.slice(0, 1)).replace(/ \[recovered.*\]$/, ''), places: framesIn(lines, view) };
}

function entriesIn(output: readonly string[], dir: string): Entry[] {
  const entries: Entry[] = [];
  for (const text of output) {
    const [, file, line, first = ''] = ENTRY.exec(text) ?? [];
    if (file) entries.push({ place: { file: resolve(dir, file), line: Number(line) }, lines: [first] });
    else if (text.startsWith('        ')) entries.at(-1)?.lines.push(text);
  }
  return entries;
}

function withoutTestifyFrame(lines: readonly string[]): readonly string[] {
  const start = lines.findIndex((line) => /^\s*Error:\s/.test(line));
  if (start < 0 || !lines.some((line) => line.includes('Error Trace:'))) return lines;
  const body = lines.slice(start).map((line) => line.replace(/^\s*Error:/, ''));
  const end = body.findIndex((line) => /^\s*(?:Diff|Test):/.test(line));
  return end < 0 ? body : body.slice(0, end);
}

function framesIn(lines: readonly string[], view: ProjectView): Place[] {
  return lines.flatMap((text) => {
    const [, file, line] = FRAME.exec(text) ?? [];
    const own = file !== undefined && isWithin(view.top, file) && !/\/(?:vendor|pkg\/mod)\//.test(file);
    return own ? [{ file: resolve(file), line: Number(line) }] : [];
  });
}
