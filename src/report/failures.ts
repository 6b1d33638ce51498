import type { Failure, Findings } from '../model/findings.ts';
import { WHOLE_SUITE } from '../runners/runner.ts';
import { type Reader, refOf } from './reader.ts';
import { count, estimateTokens, fit, fitPath } from './text.ts';

const MOST_CAUSES = 3;
const LABELS: Record<Failure['kind'], string> = { test: 'FAIL', build: 'ERROR', hang: 'HANG' };
/** Names and paths are cut no further than it takes to leave the message this much. */
const MESSAGE_TOKENS = 32;
const LEAST_MESSAGE_TOKENS = 16;
/** The tokens for a test's name, and for each path, from generous to tight. */
const ALLOWANCES = [40, 28, 20, 14, 10, 7];
/** A command whose program has a long path is not worth the room that it takes from the first failure. */
const POINTER_SHARE = 0.4;

/** One line for each cause, as many as fit in `tokens`. The first always does. */
export function describeFailures(
  failures: readonly Failure[],
  tokens: number,
  id: string | undefined,
  reader: Reader,
): string[] {
  if (failures.length === 0) return [];
  const causes = groupByCause(failures);
  const command = id && reader.canFetch ? `: ${reader.command(`show ${refOf(id)}`)}` : '';
  const pointer = estimateTokens(command) <= tokens * POINTER_SHARE ? command : '';
  const lines: string[] = [];
  let left = tokens - (causes.length > 1 ? estimateTokens(`\n+99 more${pointer}`) : 0);
  let shown = 0;
  for (const [failure, ...alike] of causes.slice(0, MOST_CAUSES)) {
    const line = describeFailure(failure, alike.length, lines.length === 0 ? left : tokens, reader);
    left -= estimateTokens(line) + 1;
    if (lines.length > 0 && left < 0) break;
    lines.push(line);
    shown += 1 + alike.length;
  }
  return shown < failures.length ? [...lines, `+${failures.length - shown} more${pointer}`] : lines;
}

/** Such as `2 tests` or `the build`. A unit that does not build has no count of tests. */
export function tally(failures: readonly Failure[]): string {
  if (isWholeSuite(failures)) return 'the suite';
  const tests = failures.filter(({ kind }) => kind !== 'build').length;
  if (tests === failures.length) return count(tests, 'test');
  return tests === 0 ? 'the build' : `the build and ${count(tests, 'test')}`;
}

/** A count from a run that ended early is a lower bound. */
export function tallyIn({ isPartial }: Findings, failures: readonly Failure[]): string {
  return isPartial ? tally(failures).replace(/\d/, 'at least $&') : tally(failures);
}

export function isWholeSuite(failures: readonly Failure[]): boolean {
  return failures.length > 0 && failures.every(({ unit, kind }) => unit === WHOLE_SUITE && kind !== 'build');
}

function describeFailure(failure: Failure, alike: number, tokens: number, reader: Reader): string {
  const detail = failure.kind === 'hang' ? 'does not finish' : (failure.message ?? 'failed');
  const needed = Math.min(MESSAGE_TOKENS, estimateTokens(detail));
  const echoes = alike > 0 ? ` (+${alike} like it)` : '';
  let line = '';
  for (const allowance of ALLOWANCES) {
    const { subject, origin } = describePlaces(failure, allowance, reader);
    const around = (message: string): string => `${LABELS[failure.kind]} ${subject}: ${message}${origin}${echoes}`;
    const room = tokens - estimateTokens(around(''));
    line = around(fit(detail, Math.max(LEAST_MESSAGE_TOKENS, room)));
    if (room >= needed) break;
  }
  return line;
}

/** What failed, and where in the project's code if that is somewhere else. */
function describePlaces(
  { kind, name, file, line, message, origins: [deepest] }: Failure,
  tokens: number,
  reader: Reader,
): { subject: string; origin: string } {
  const placeOf = (path: string, at?: number): string => fitPath(reader.path(path), tokens) + (at ? `:${at}` : '');
  const origin = deepest && placeOf(deepest.file, deepest.line);
  const own = file && placeOf(file, line);
  if (kind === 'build') return { subject: origin ?? own ?? fit(name, tokens), origin: '' };
  return {
    subject: [own, fit(name, tokens)].filter(Boolean).join(' '),
    origin: origin && origin !== own && !message?.includes(origin) ? ` (at ${origin})` : '',
  };
}

/** Build errors come first, since the failures after them are often their echoes. */
function groupByCause(failures: readonly Failure[]): [Failure, ...Failure[]][] {
  const groups = new Map<string, [Failure, ...Failure[]]>();
  for (const failure of failures.toSorted((a, b) => Number(b.kind === 'build') - Number(a.kind === 'build'))) {
    const cause = JSON.stringify([failure.origins[0], failure.message?.replace(/\d+/g, '0')]);
    const group = groups.get(cause);
    if (group) group.push(failure);
    else groups.set(cause, [failure]);
  }
  return [...groups.values()];
}
