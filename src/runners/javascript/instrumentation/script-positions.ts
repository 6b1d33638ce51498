import type { Debugger } from 'node:inspector';

/** Converts between the debugger's locations and offsets in a script's code. A tool may have shifted its first line. */
export class ScriptPositions {
  private readonly lineStarts: number[];

  constructor(
    private readonly script: Debugger.ScriptParsedEventDataType,
    code: string,
  ) {
    const breaks = code.matchAll(/\r\n|[\n\r\u2028\u2029]/g);
    this.lineStarts = [-script.startColumn, ...Array.from(breaks, ({ 0: text, index }) => index + text.length)];
  }

  offsetOf({ lineNumber, columnNumber = 0 }: Debugger.Location): number {
    return (this.lineStarts[lineNumber - this.script.startLine] ?? Number.NaN) + columnNumber;
  }

  locationOf(offset: number): Debugger.Location {
    const { scriptId, startLine } = this.script;
    const line = this.lineStarts.findLastIndex((start) => start <= offset);
    return { scriptId, lineNumber: startLine + line, columnNumber: offset - (this.lineStarts[line] ?? 0) };
  }
}
