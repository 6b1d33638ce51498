// Which diagnostics a change added. Each old one excuses one new one, and no more.

import type { Diagnostic } from '../../model/checks.ts';
import { indexBy } from '../../system/collections.ts';
import type { Report } from '../checker.ts';
import type { LineMap, Position } from './line-map.ts';

interface Placed extends Position {
  diagnostic: Diagnostic;
  /** The message, less the numbers that move with the lines. */
  wording: string;
}

/** Diagnostics with equal keys are the same one. Nothing where the rule does not apply. */
type Rule = (one: Placed) => unknown[] | undefined;

/** The surest first. */
const RULES: Rule[] = [
  // It is on the same line, or in the same edited stretch.
  ({ file, anchor, wording, text }) => [file, anchor, wording, text],
  ({ file, anchor, wording }) => [file, anchor, wording],
  // Its line was moved, even to another file.
  ({ text, wording }) => (text ? [text, wording] : undefined),
  // Its line stayed, and its message names a type or a module that has changed.
  ({ file, anchor, isEdited, diagnostic }) =>
    isEdited || !diagnostic.file ? undefined : [file, anchor, diagnostic.code],
  // A name on its line was changed, and the message repeats that name.
  ({ file, anchor, text, diagnostic }) => [file, anchor, diagnostic.code, withoutWordsOf(text, diagnostic.message)],
];

/** Without a whole report on the tree `before`, only the lines that the change wrote can be blamed. */
export function introducedIn(now: Report, before: Report | undefined, lines: LineMap): Diagnostic[] {
  let fresh = now.diagnostics.map((diagnostic) => place(diagnostic, 'after', lines));
  // With one error more than its list allows, ESLint names all that the list had hidden.
  let old = [...(before?.diagnostics ?? []), ...(before?.listed ?? [])].map((diagnostic) =>
    place(diagnostic, 'before', lines),
  );
  for (const rule of RULES) [old, fresh] = pairOff(old, fresh, rule);
  const blamed = before && !isIncomplete(before) ? fresh : fresh.filter(({ isEdited }) => isEdited);
  if (blamed.length > 0 || !before || now.failure === undefined) return blamed.map(({ diagnostic }) => diagnostic);
  const isNewFailure = now.diagnostics.length === 0 ? !failsAsAWhole(before) : before.failure === undefined;
  return isNewFailure ? [{ message: now.failure }] : [];
}

export function isClean({ diagnostics, failure }: Report): boolean {
  return diagnostics.length === 0 && failure === undefined;
}

/** Whether it may have more errors than it names. */
export function isIncomplete(report: Report): boolean {
  return report.isPartial || failsAsAWhole(report);
}

function failsAsAWhole({ diagnostics, failure }: Report): boolean {
  return diagnostics.length === 0 && failure !== undefined;
}

export function wordingOf({ code, message }: Diagnostic): string {
  return `${code ?? ''} ${message.replace(/(?<=\blines? |:|\()\d+(,\d+)?/g, '')}`;
}

function place(diagnostic: Diagnostic, side: 'before' | 'after', lines: LineMap): Placed {
  return { ...lines.locate(side, diagnostic.file ?? '', diagnostic.line), diagnostic, wording: wordingOf(diagnostic) };
}

/** What is left of each side. */
function pairOff(old: readonly Placed[], fresh: readonly Placed[], rule: Rule): [Placed[], Placed[]] {
  const keysOf = (one: Placed): string[] => [rule(one)].flatMap((key) => (key ? JSON.stringify(key) : []));
  const waiting = indexBy(old, keysOf);
  const paired = new Set<Placed>();
  for (const one of fresh) {
    const [partner] = keysOf(one).map((key) => waiting.get(key)?.pop());
    if (partner) paired.add(partner).add(one);
  }
  return [old.filter((one) => !paired.has(one)), fresh.filter((one) => !paired.has(one))];
}

function withoutWordsOf(line: string | undefined, message: string): string {
  const words = new Set(line?.match(/\w+/g));
  return message.replace(/\w+/g, (word) => (words.has(word) ? '' : word));
}
