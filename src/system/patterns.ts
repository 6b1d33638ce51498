/** The source of a regular expression that matches `text` as it stands. */
export function literalPattern(text: string): string {
  return text.replace(/\W/g, '\\$&');
}
