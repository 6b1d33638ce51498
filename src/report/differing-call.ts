import type { DifferingCall } from '../model/findings.ts';
import { escapeToAscii } from '../system/excerpt.ts';
import { estimateTokens } from './text.ts';

/** The characters for each result, and for all arguments together, from generous to tight. */
const WIDTHS = [60, 40, 24, 12];
const CHARACTER = /\\u[\da-f]{4}|\\.|./gs;

/** Such as `discount(1000, 10) returned 1100, was 900`. Nothing, if no form of it fits in `tokens`. */
export function describeDifferingCall(call: DifferingCall, tokens: number): string | undefined {
  const [result, oldResult] = [charactersOf(call.result), charactersOf(call.oldResult)];
  const differsAt = result.findIndex((character, index) => character !== oldResult[index]);
  const common = differsAt < 0 ? result.length : differsAt;
  return WIDTHS.map((width) => {
    // Two long results would look the same, unless they are cut around the place where they part.
    const fits = Math.max(result.length, oldResult.length) <= width;
    const from = fits || common < width / 2 ? 0 : common - Math.floor(width / 3);
    const args = cutOut(charactersOf(call.args.join(', ')), 0, width);
    return `${escapeToAscii(call.name)}(${args}) returned ${cutOut(result, from, width)}, was ${cutOut(oldResult, from, width)}`;
  }).find((line) => estimateTokens(line) <= tokens);
}

function cutOut(characters: readonly string[], from: number, width: number): string {
  const [head, tail] = [from > 0 ? '...' : '', from + width < characters.length ? '...' : ''];
  return head + characters.slice(from, from + width).join('') + tail;
}

/** An escape counts as one, so that no cut falls inside it. */
function charactersOf(text: string): string[] {
  return escapeToAscii(text).match(CHARACTER) ?? [];
}
