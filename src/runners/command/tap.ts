import { oneLine } from '../output.ts';
import type { Case } from './junit.ts';

interface Point extends Case {
  indent: number;
}

const POINT = /^(?<indent> *)(?<not>not )?ok(?= |$)(?: (?<number>\d+))?(?: -)?(?<text>.*)$/;
const DIRECTIVE = /\s*(?<!\\)#\s*(?:(skip|todo)|time=).*$/i;
const PLAN = /^1\.\.(\d+)/;
const MAX_POINTS = 200_000;
const MAX_DETAIL_LINES = 60;
const MAX_LINE_LENGTH = 1000;

/** Reads the Test Anything Protocol from among other output. */
export class TapReader {
  readonly #points: Point[] = [];
  /** The failure that the lines now coming are about. */
  #explained: Point | undefined;
  #declared = false;
  #planned: number | undefined;
  #seen = 0;

  read(line: string): void {
    const groups = POINT.exec(line)?.groups;
    const plan = PLAN.exec(line)?.[1];
    if (groups) this.#add(groups);
    else if (plan !== undefined) this.#planned = (this.#planned ?? 0) + Number(plan);
    else if (line.startsWith('TAP version ')) this.#declared = true;
    else if (this.#explained && this.#explained.trace.length < MAX_DETAIL_LINES && /^[\s#]/.test(line)) {
      this.#explained.trace.push(line.slice(0, MAX_LINE_LENGTH));
    }
  }

  /** Undefined if the output was not TAP. `complete` is false when it broke off before its plan was met. */
  report(): { cases: Case[]; complete: boolean } | undefined {
    if (!this.#declared && this.#planned === undefined) return undefined;
    const cases = this.#points.map(({ indent, ...point }) =>
      point.status === 'failed' ? { ...point, message: messageOf(point.trace) } : point,
    );
    return { cases, complete: this.#planned === this.#seen };
  }

  #add({ indent: { length: indent } = '', not, number, text = '' }: Record<string, string | undefined>): void {
    if (this.#points.length >= MAX_POINTS) return;
    if (indent === 0) this.#seen++;
    const name = text.slice(0, MAX_LINE_LENGTH).replace(DIRECTIVE, '').trim() || `test ${number ?? this.#seen}`;
    const status = DIRECTIVE.exec(text)?.[1] ? 'skipped' : not ? 'failed' : 'passed';
    // Subtests come before the point that sums them up.
    const subtests = this.#points.slice(this.#points.findLastIndex((point) => point.indent <= indent) + 1);
    for (const subtest of subtests) subtest.group = subtest.group ? `${name} > ${subtest.group}` : name;
    if (status === 'failed' && subtests.some((subtest) => subtest.status === 'failed')) {
      for (const subtest of subtests) subtest.indent = indent;
      this.#explained = undefined;
      return;
    }
    const point: Point = { group: '', name, status, trace: [], indent };
    this.#points.push(point);
    this.#explained = status === 'failed' ? point : undefined;
  }
}

/** From a YAML block or from comments. */
function messageOf(details: readonly string[]): string {
  const own = details.filter((line) => !/^\s*(?:---|\.\.\.|# (?:Subtest|tests|pass|fail|Looks like)\b.*)$/.test(line));
  const values = own.filter((line) => /^[\s#]*(?:expected|actual|got|wanted|found): +[^|>\s]/.test(line));
  const start = own.findIndex((line) => /^\s*(?:error|message):/.test(line));
  const block = own.slice(Math.max(start, 0));
  const end = block.findIndex(
    (line, index) => index > 0 && start >= 0 && /^\s*(?:code|name|stack|severity|at):/.test(line),
  );
  const lines = values.length > 1 ? values : block.slice(0, end < 0 ? 8 : end);
  return oneLine(lines.map((line) => line.replace(/^\s*(?:#|(?:error|message): (?:[|>]-?)?)/, ''))) || 'not ok';
}
