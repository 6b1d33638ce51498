import type { Failure } from '../model/findings.ts';
import { type Audience, refOf } from './audience.ts';
import { estimateTokens, fit } from './text.ts';

const NAME_TOKENS = 24;
const LEAST_MESSAGE_TOKENS = 24;
const MOST_CAUSES = 3;
const LABELS: Record<Failure['kind'], string> = { test: 'FAIL', build: 'ERROR', hang: 'HANG' };

/** One line for each cause, as many as fit in `tokens`. The first always does. */
export function describeFailures(
  failures: readonly Failure[],
  tokens: number,
  id: string | undefined,
  audience: Audience,
): string[] {
  const causes = groupByCause(failures);
  const pointer = id && audience.canFetch ? `: ${audience.command(`show ${refOf(id)}`)}` : '';
  const lines: string[] = [];
  let left = tokens - (causes.length > 1 ? estimateTokens(`+99 more${pointer}`) : 0);
  let shown = 0;
  for (const [failure, ...alike] of causes.slice(0, MOST_CAUSES)) {
    const line = describeFailure(failure, alike.length, lines.length === 0 ? left : tokens, audience);
    left -= estimateTokens(line) + 1;
    if (lines.length > 0 && left < 0) break;
    lines.push(line);
    shown += 1 + alike.length;
  }
  return shown < failures.length ? [...lines, `+${failures.length - shown} more${pointer}`] : lines;
}

function describeFailure(failure: Failure, alike: number, tokens: number, audience: Audience): string {
  const { kind, name, file, line, message, origins } = failure;
  const placeOf = (path: string, at?: number): string => audience.label(path) + (at ? `:${at}` : '');
  const origin = origins[0] && placeOf(origins[0].file, origins[0].line);
  const own = file && placeOf(file, line);
  const subject =
    kind === 'build'
      ? (origin ?? own ?? fit(name, NAME_TOKENS))
      : [own, fit(name, NAME_TOKENS)].filter(Boolean).join(' ');
  const head = `${LABELS[kind]} ${subject}`;
  const where = kind !== 'build' && origin && origin !== own && !message?.includes(origin) ? ` (at ${origin})` : '';
  const tail = where + (alike > 0 ? ` (+${alike} like it)` : '');
  const detail = kind === 'hang' ? 'does not finish' : (message ?? 'failed');
  return `${head}: ${fit(detail, Math.max(LEAST_MESSAGE_TOKENS, tokens - estimateTokens(head + tail) - 1))}${tail}`;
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
