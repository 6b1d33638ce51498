// What agents and people are told of type checkers and linters.

import {
  type CheckFindings,
  type CheckKind,
  type CheckObstacle,
  type Introduced,
  typesFirst,
  type Weakening,
} from '../model/checks.ts';
import type { Verdict } from '../model/verdict.ts';
import { indexBy } from '../system/collections.ts';
import type { Reader } from './reader.ts';
import { count, estimateTokens, fit, fitPath, fitQuoted, joinLines, listSome, printable } from './text.ts';

const CHECK_TOKENS = 60;
/** A further kind of diagnostic is named only if this much is left for it. */
const LINE_TOKENS = 28;
const MESSAGE_TOKENS = 200;
const MOST_FILES = 4;
const NOUNS: Record<CheckKind, string> = { type: 'type error', lint: 'lint error', command: 'check error' };
const PASSING = /^OK: (tests pass \(.*?\))\./;

export function withCheckNews(verdict: Verdict, { introduced, obstacles }: CheckFindings, reader: Reader): Verdict {
  const missing = obstacles.map(describeCheckObstacle);
  if (introduced.length === 0) return { ...verdict, text: joinLines(verdict.text, ...missing) };
  const tally = tallyIntroduced(introduced);
  const head = `CHECKS: ${tally}.`;
  const opening = PASSING.test(verdict.text)
    ? [verdict.text.replace(PASSING, `KEPT: $1, but ${tally}.`)]
    : [verdict.text, head];
  const inJson = introduced.map(({ tool, file, line, message }) => ({
    tool,
    file: file && reader.path(file),
    line,
    message: fit(message, MESSAGE_TOKENS),
  }));
  return {
    ...verdict,
    text: joinLines(...opening, ...examplesOf(introduced, head, reader), ...mendsOf(introduced, reader), ...missing),
    checks: { introduced: inJson },
  };
}

/** At a stop. `beside` is what else will be said of them, and counts towards the limit. */
export function describeStanding(
  introduced: readonly Introduced[],
  head: string,
  beside: string,
  reader: Reader,
): string {
  if (introduced.length === 0) return '';
  const finding = `${head} ${tallyIntroduced(introduced)}.`;
  return joinLines(finding, ...examplesOf(introduced, `${finding}\n${beside}`, reader), ...mendsOf(introduced, reader));
}

export function describeCheckObstacle({ kind, tool, reason }: CheckObstacle): string {
  const [name, why] = [fit(tool, 10), fit(reason, 25).replace(/\.$/, '')];
  switch (kind) {
    case 'missing':
      return `The check ${name} cannot start (${why}). Install it, or set checks in keepgreen.json.`;
    case 'blind':
      return `The check ${name} does not get through the project (${why}), so a new error may not show.`;
    case 'no-baseline':
      return `The check ${name} could not be run on the old files, so only errors on edited lines were counted.`;
    case 'timeout':
      return `The check ${name} did not end in time (timeoutSeconds in keepgreen.json).`;
    case 'changed-meanwhile':
      return `The check ${name} does not count, since files changed while it ran.`;
    case 'refused':
      return `The check ${name} was not run: ${why}.`;
    case 'own-fault':
      return `keepgreen failed to run ${name}: ${why}.`;
  }
}

/** For the person: a sentence for each check that was changed, and one for the files in which checks now say less. */
export function describeWeakenings(weakenings: readonly Weakening[], reader: Reader): string[] {
  const changed = weakenings.flatMap((one) =>
    one.kind === 'check-changed' ? `The agent changed or removed a check (${fit(one.command, 20)}).` : [],
  );
  const inFiles = weakenings.filter((one) => one.kind !== 'check-changed');
  const rows = [...indexBy(inFiles, ({ file }) => [file])].map(([file, all]) => {
    const items = all.map((one) =>
      one.kind === 'setting' ? fit(one.setting, 25) : `${fit(one.marker, 20)} at line ${one.line}`,
    );
    return `${reader.label(file)}, ${all[0]?.kind === 'setting' ? 'loosened' : 'suppressed'}: ${listSome(items, 5)}`;
  });
  const less =
    rows.length > 0 ? [`The agent made type or lint checks say less: ${listSome(rows, MOST_FILES, '; ')}.`] : [];
  return [...new Set(changed), ...less];
}

/** A command is never shortened, since it has to work when pasted. */
function mendsOf(introduced: readonly Introduced[], reader: Reader): string[] {
  return [
    ...new Set(introduced.flatMap(({ mend }) => (mend ? `To format: ${printable(reader.projectCommand(mend))}` : []))),
  ];
}

function tallyIntroduced(introduced: readonly Introduced[]): string {
  const [kind = 'command', ...others] = new Set(introduced.map((one) => one.kind));
  return count(introduced.length, `new ${NOUNS[others.length > 0 ? 'command' : kind]}`);
}

/** One of each kind, type errors and the commonest first, in the room that `spent` leaves. */
function examplesOf(introduced: readonly Introduced[], spent: string, reader: Reader): string[] {
  const groups = [...indexBy(introduced, ({ tool, code, message }) => [`${tool} ${code ?? message}`]).values()];
  const lines: string[] = [];
  for (const [first, ...alike] of groups.sort((a, b) => typesFirst(a[0], b[0]) || b.length - a.length)) {
    const room = CHECK_TOKENS - estimateTokens([spent, ...lines, ''].join('\n'));
    if (!first || (lines.length > 0 && room < LINE_TOKENS)) break;
    const { tool, file, line, message } = first;
    const path = file ? ` ${fitPath(reader.path(file), Math.min(16, room / 3))}${line ? `:${line}` : ''}` : ':';
    const [start, end] = [fit(tool, 6) + path, alike.length > 0 ? ` (+${alike.length} like it)` : ''];
    const left = room - estimateTokens(start + end) - 1;
    lines.push(`${start} ${left > 3 ? fitQuoted(message, left) : ''}`.trimEnd() + end);
  }
  return lines;
}
