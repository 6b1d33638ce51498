const HALF_CHARS = 512 * 1024;
const MAX_LINE_CHARS = 4000;

/** The start and the end of one run's output, in flat memory however much is printed. */
export class RunLog {
  chars = 0;
  private readonly head: string[] = [];
  private older: string[] = [];
  private newer: string[] = [];
  private keptChars = 0;
  private dropped = 0;

  constructor(readonly title: string) {}

  add = (line: string): void => {
    const kept = line.length > MAX_LINE_CHARS ? `${line.slice(0, MAX_LINE_CHARS)}...` : line;
    (this.chars < HALF_CHARS ? this.head : this.newer).push(kept);
    this.chars += line.length + 1;
    this.keptChars += line.length + 1;
    if (this.keptChars < HALF_CHARS / 2) return;
    if (this.newer.length > 0) {
      this.dropped += this.older.length;
      [this.older, this.newer] = [this.newer, []];
    }
    this.keptChars = 0;
  };

  toString(): string {
    const gap = this.dropped > 0 ? [`[${this.dropped} lines left out]`] : [];
    return [`== ${this.title}`, ...this.head, ...gap, ...this.older, ...this.newer].join('\n');
  }
}
