// A text that knows where each of many needles stands, and goes on knowing while it is edited. An edit costs as much
// as its surroundings, however long the text is. The search is Aho-Corasick, which a chunk can take up where the
// chunk before it left off.

import { toLf } from './lines.ts';

/** A chunk never ends between CR and LF. */
const CHUNK = /[\s\S]{1,64}(?:(?<=\r)\n)?/g;

/** The longest start of any needle that the text read so far ends in. */
interface State {
  next: Map<number, State>;
  /** The next shorter such start. The empty one has none. */
  shorter?: State;
  /** The longest whole needle that it ends in. */
  found?: State;
  /** For a whole needle: the chunk of each of its ends in the text. */
  ends?: Chunk[];
}

interface Chunk {
  text: string;
  /** After its last character. */
  state: State;
  previous?: Chunk;
  next?: Chunk;
  isReplaced?: boolean;
}

export class IndexedText {
  private readonly empty: State = { next: new Map() };
  private readonly head: Chunk = { text: '', state: this.empty };
  private readonly ends = new Map<string, Chunk[]>();

  /** The needles are not empty. They have LF where the text may have CRLF. */
  constructor(text: string, needles: readonly string[]) {
    for (const needle of needles) this.learn(needle);
    const queue = [this.empty];
    for (const state of queue) {
      for (const [code, longer] of state.next) {
        longer.shorter = state.shorter ? this.advance(state.shorter, code) : this.empty;
        longer.found = longer.ends ? longer : longer.shorter.found;
        queue.push(longer);
      }
    }
    this.insert(this.head, text, undefined);
  }

  toString(): string {
    let text = '';
    for (let chunk = this.head.next; chunk; chunk = chunk.next) text += chunk.text;
    return text;
  }

  /**
   * Passes the surroundings of `needle` through `edit`, with the nearest line end in them if that is asked for.
   * False, with nothing done, unless the needle stands exactly once.
   */
  editAround(needle: string, needsLineEnd: boolean, edit: (surroundings: string) => string): boolean {
    const [end, ...others] = this.ends.get(needle)?.filter(({ isReplaced }) => !isReplaced) ?? [];
    if (!end || others.length > 0) return false;
    let [first, last] = [end, end.next ?? end];
    while (needsLineEnd && last.next && !last.text.includes('\n')) last = last.next;
    let lacksLineEnd = needsLineEnd && !last.text.includes('\n');
    // Each of its characters may stand for two, and one more keeps the edit off the chunk's edge.
    for (let lacking = 2 * needle.length + 1; (lacking > 0 || lacksLineEnd) && first.previous?.previous; ) {
      first = first.previous;
      lacking -= first.text.length;
      lacksLineEnd &&= !first.text.includes('\n');
    }
    let surroundings = '';
    for (let chunk: Chunk | undefined = first; chunk && chunk !== last.next; chunk = chunk.next) {
      surroundings += chunk.text;
      chunk.isReplaced = true;
    }
    let newest = this.insert(first.previous ?? this.head, edit(surroundings), last.next);
    // The edit may have made or broken a needle that ends further on.
    while (last.next && newest.state !== last.state) {
      last = last.next;
      last.isReplaced = true;
      newest = this.insert(newest, last.text, last.next);
    }
    return true;
  }

  private learn(needle: string): void {
    let state = this.empty;
    for (let at = 0; at < needle.length; at++) {
      const longer: State = state.next.get(needle.charCodeAt(at)) ?? { next: new Map() };
      state.next.set(needle.charCodeAt(at), longer);
      state = longer;
    }
    state.ends ??= [];
    this.ends.set(needle, state.ends);
  }

  private advance(from: State, code: number): State {
    for (let state: State | undefined = from; state; state = state.shorter) {
      const longer = state.next.get(code);
      if (longer) return longer;
    }
    return this.empty;
  }

  /** Puts `text` between two chunks, and gives the chunk that then comes before `next`. */
  private insert(after: Chunk, text: string, next: Chunk | undefined): Chunk {
    let previous = after;
    for (const piece of text.match(CHUNK) ?? []) {
      const chunk: Chunk = { text: piece, state: previous.state, previous };
      const plain = toLf(piece);
      for (let at = 0; at < plain.length; at++) {
        chunk.state = this.advance(chunk.state, plain.charCodeAt(at));
        for (let found = chunk.state.found; found; found = found.shorter?.found) found.ends?.push(chunk);
      }
      previous.next = chunk;
      previous = chunk;
    }
    previous.next = next;
    if (next) next.previous = previous;
    return previous;
  }
}
