/** Lines with their line ends. A final newline does not start a line. */
export function splitLines(text: string): string[] {
  const lines: string[] = [];
  for (let start = 0; start < text.length; ) {
    const end = text.indexOf('\n', start) + 1 || text.length;
    lines.push(text.slice(start, end));
    start = end;
  }
  return lines;
}

/** The lines of a file with one character for each byte, so that they compare and join exactly. */
export function byteLines(bytes: Buffer | undefined): string[] {
  return splitLines(bytes?.toString('latin1') ?? '');
}

export function withoutLineEnd(line: string): string {
  return line.endsWith('\n') ? line.slice(0, line.endsWith('\r\n') ? -2 : -1) : line;
}

export function toLf(text: string): string {
  return text.replaceAll('\r\n', '\n');
}

/** The number of the line that holds `offset`, from 1. */
export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at !== -1 && at < offset; at = text.indexOf('\n', at + 1)) line++;
  return line;
}

/** Gives an addition the line ends of the place where it goes. */
export type LineEndFitter = (addition: string, offset?: number) => string;

/** For additions to `text`, in ascending order: it scans forward once, however many there are on one long line. */
export function lineEndFitter(text: string): LineEndFitter {
  const last = text.lastIndexOf('\n');
  let nearest = -1;
  return (addition, offset = 0) => {
    if (last === -1) return addition;
    if (nearest < offset) nearest = text.indexOf('\n', Math.min(offset, last));
    return addition.replace(/\r?\n/g, text[nearest - 1] === '\r' ? '\r\n' : '\n');
  };
}

/** How many items two sequences share at their start, and then at their end. */
export function sharedEnds<T>(a: ArrayLike<T>, b: ArrayLike<T>): { head: number; tail: number } {
  const shorter = Math.min(a.length, b.length);
  let head = 0;
  while (head < shorter && a[head] === b[head]) head++;
  let tail = 0;
  while (head + tail < shorter && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  return { head, tail };
}
