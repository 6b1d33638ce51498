// Loaded by `bun test` before the tests. bun's coverage names no function, so each notes its own calls.

import { appendFileSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { type Insertion, withInsertions } from '../../../languages/insertions.ts';
import { literalPattern } from '../../../system/patterns.ts';
import { LOADED } from '../../runner.ts';
import { type Body, BUN_PLAN, type BunPlan, type Entered } from '../runtimes/bun-protocol.ts';

interface Builder {
  onLoad(options: { filter: RegExp }, load: (module: { path: string }) => { contents: string; loader: string }): void;
}

declare const Bun: { main: string; plugin(plugin: { name: string; setup(builder: Builder): void }): void };

const NOTE = '__keepgreenEnter';
const hooks: Record<'beforeEach' | 'afterEach' | 'afterAll', (hook: () => void) => void> = createRequire(
  import.meta.url,
)('bun:test');
// Held from the start, since tests replace them.
const [append, read, { stringify }] = [appendFileSync, readFileSync, JSON];
const { files, output } = JSON.parse(read(process.env[BUN_PLAN] ?? '', 'utf8')) as BunPlan;
const marks: string[] = [];
const entered = new Set<number>();
let testFile: string | undefined;

Object.defineProperty(globalThis, NOTE, { value: (mark: number) => void entered.add(mark), configurable: true });
Bun.plugin({
  name: 'keepgreen',
  setup(builder) {
    const filter = new RegExp(`^(${Object.keys(files).map(literalPattern).join('|')})$`);
    builder.onLoad({ filter }, ({ path }) => ({ contents: markedText(path), loader: loaderOf(path) }));
  },
});
hooks.beforeEach(() => passTo(Bun.main));
hooks.afterEach(() => passTo(undefined));
hooks.afterAll(() => passTo(undefined));

function passTo(next: string | undefined): void {
  const line: Entered = { testFile, marks: [...entered].flatMap((mark) => marks[mark] ?? []) };
  if (testFile || entered.size > 0) append(output, `${stringify(line)}\n`);
  entered.clear();
  testFile = next;
}

/** No line moves. A function that is sent to another realm as text still runs there. */
function markedText(path: string): string {
  const text = read(path, 'utf8');
  const { length, bodies = [] } = files[path] ?? {};
  if (text.length !== length) return text;
  const numberOf = (name: string): number => marks.push(`${path} ${name}`) - 1;
  entered.add(numberOf(LOADED));
  const insertionsOf = ([name, start, end]: Body): Insertion[] => {
    const call = `globalThis.${NOTE}?.(${numberOf(name)})`;
    if (text[start] === '{') return [[start + 1, `${call};`]];
    return [
      [start, `(${call},`],
      [end, ')'],
    ];
  };
  return withInsertions(text, bodies.flatMap(insertionsOf));
}

/** bun allows JSX in any JavaScript. */
function loaderOf(path: string): string {
  return path.endsWith('.tsx') ? 'tsx' : path.endsWith('ts') ? 'ts' : 'jsx';
}
