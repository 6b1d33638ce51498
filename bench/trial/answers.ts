// What an agent reads from the text of a verdict.

/** Its first word, such as `ok`, `held` or `reverted`. */
export function outcomeOf(text: string): string {
  return /^[A-Z]+\b/.exec(text)?.[0].toLowerCase() ?? 'none';
}

export function resumeRefOf(text: string): string | undefined {
  return [...text.matchAll(/keepgreen resume (\w+)$/gm)].at(-1)?.[1];
}

/** Whether a revert says that an update of the test brings the change back. */
export function offersComeback(text: string): boolean {
  return /^Intended.*comes back/m.test(text);
}

/** Whether a revert took a whole hold back. */
export function isCutShort(text: string): boolean {
  return outcomeOf(text) === 'reverted' && text.includes('mended nothing');
}
