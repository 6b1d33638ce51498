/** Lines, counted from 1, both ends included. */
export interface Span {
  from: number;
  to: number;
}

export class Source {
  private readonly lineStarts: number[];

  constructor(readonly text: string) {
    this.lineStarts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
  }

  lineAt(offset: number): number {
    let [low, high] = [1, this.lineStarts.length];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((this.lineStarts[middle - 1] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}

/** A node of tree-sitter's, copied so that it needs no freeing. `type` and `role` are the grammar's own words. */
export class SyntaxNode {
  /** With keywords, punctuation and comments. */
  readonly parts: SyntaxNode[] = [];

  constructor(
    private readonly source: Source,
    readonly parent: SyntaxNode | undefined,
    readonly type: string,
    /** The field of its parent that it fills. */
    readonly role: string,
    readonly start: number,
    readonly end: number,
    private readonly isNamed: boolean,
  ) {}

  get text(): string {
    return this.source.text.slice(this.start, this.end);
  }

  get span(): Span {
    const last = this.start + Math.max(0, this.text.trimEnd().length - 1);
    return { from: this.source.lineAt(this.start), to: this.source.lineAt(last) };
  }

  /** Its parts, less keywords, punctuation and comments. What was understood inside an error stands in its place. */
  get children(): SyntaxNode[] {
    return this.parts.flatMap((part) =>
      part.type === 'ERROR' ? part.children : part.isNamed && !part.type.endsWith('comment') ? part : [],
    );
  }

  /** The first part that fills one of these fields. */
  field(...roles: string[]): SyntaxNode | undefined {
    return this.parts.find(({ role }) => roles.includes(role));
  }

  /** Itself and all below it, in the order of the text. Nothing below a node is given unless it `isEntered`. */
  all(isEntered: (node: SyntaxNode) => boolean = () => true): SyntaxNode[] {
    const found: SyntaxNode[] = [];
    const waiting: SyntaxNode[] = [this];
    for (let node = waiting.pop(); node; node = waiting.pop()) {
      found.push(node);
      if (node === this || isEntered(node)) for (const part of node.parts.toReversed()) waiting.push(part);
    }
    return found;
  }

  /** Its text, with a NUL in place of each outermost node below it that `isLeftOut`. */
  textWithout(isLeftOut: (node: SyntaxNode) => boolean): string {
    const inner = this.all((part) => !isLeftOut(part)).filter((part) => part !== this && isLeftOut(part));
    const starts = [this.start, ...inner.map(({ end }) => end)];
    return starts.map((start, index) => this.source.text.slice(start, inner[index]?.start ?? this.end)).join('\0');
  }

  /** The outermost nodes of these types below it. */
  find(...types: string[]): SyntaxNode[] {
    const isWanted = (node: SyntaxNode): boolean => node !== this && types.includes(node.type);
    return this.all((node) => !isWanted(node)).filter(isWanted);
  }

  /** The nearest node around it that `isWanted`. */
  within(isWanted: (node: SyntaxNode) => boolean): SyntaxNode | undefined {
    let node = this.parent;
    while (node && !isWanted(node)) node = node.parent;
    return node;
  }
}

export function covers(spans: readonly Span[], line: number | undefined): boolean {
  return line !== undefined && spans.some(({ from, to }) => from <= line && line <= to);
}
