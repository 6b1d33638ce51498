import type { Outcome } from '../model/verdict.ts';
import type { Environment } from '../system/process.ts';

const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 } as const;

export type Style = keyof typeof CODES;
export type Paint = (style: Style, text: string) => string;

export const PLAIN: Paint = (_style, text) => text;

export const OUTCOME_STYLES: Record<Outcome, Style> = {
  kept: 'green',
  reverted: 'red',
  flagged: 'red',
  held: 'yellow',
  unverified: 'yellow',
  unchanged: 'dim',
  rejected: 'red',
};

/** Colour is for a terminal, whose user has not declined it. */
export function paintFor({ isInteractive, env }: { isInteractive: boolean; env: Environment }): Paint {
  if (!isInteractive || env.NO_COLOR || env.TERM === 'dumb') return PLAIN;
  return (style, text) => `\u001b[${CODES[style]}m${text}\u001b[0m`;
}
