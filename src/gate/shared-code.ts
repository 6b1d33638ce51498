// The code of a test file that is not in any test: tables of cases, fixtures, hooks and imports.

import { blockAt } from '../runners/indentation.ts';
import type { Span } from '../runners/runner.ts';
import { covers, FILLER, type Revision, textOf, type Version, type WrittenTest } from './revision.ts';

export interface SharedBlock {
  /** What it declares. Absent for code that acts on every test around it, such as a hook. */
  name?: string;
  text: string;
  isImport: boolean;
  isChanged: boolean;
  /** The tests in the same class, `describe` or file. */
  neighbours: WrittenTest[];
}

const IMPORT = /^\s*(import\b|from \S+ import\b|(pub )?use |package |.*\brequire\()/;
const DECORATOR = /^\s*(@|#\[)/;
/** The name after a keyword, the type of a Go method or a Rust `impl`, or the left side of an assignment. */
const DECLARATION =
  /^\s*(?:(?:export|pub|async) )*(?:(?:def|class|function\*?|const|static|let|var|type|fn|struct|enum|mod|func|impl(?: .+ for)?) (\w+)|func \(\w+ \*?(\w+)|(\w+)\s*(?::[^=]+)?=[^=])/;
const ACTS_ON_ALL = /^(set_?up|tear_?down|TestMain$|init$|pytest)/i;

/** Whether the change rewrote shared code that `test` uses. Code that it only added beside the test, or removed, is not that. */
export function rewritesWhatItUses(test: WrittenTest, { before, after }: Revision, importsCount: boolean): boolean {
  const blocks = sharedBlocks(after);
  const used = new Set(
    blocks.filter(({ name, isImport, neighbours }) => !name && !isImport && neighbours.includes(test)),
  );
  const words = wordsOf([test, ...used].map(({ text }) => text).join(' '));
  // A set visits what is added while it is walked, so this follows helpers that use helpers.
  for (const word of words) {
    for (const block of blocks.filter(({ name }) => name === word)) {
      used.add(block);
      for (const inner of wordsOf(block.text)) words.add(inner);
    }
  }
  const bindsUsedName = ({ text }: SharedBlock): boolean =>
    [...wordsOf(text.replace(/^\s*from \S+|['"].*?['"]/g, ''))].some(
      (word) => words.has(word) && !/^(import|const|from|use|require)$/.test(word),
    );
  const shrunk = sharedBlocks(before).filter(({ isChanged, name }) => isChanged && name);
  return (
    [...used].some((block) => block.isChanged || shrunk.some(({ name }) => name === block.name)) ||
    (importsCount && blocks.some((block) => block.isImport && block.isChanged && bindsUsedName(block)))
  );
}

export function sharedBlocks({ lines, regions, tests, changed }: Version): SharedBlock[] {
  const blocks: SharedBlock[] = [];
  const containers: Span[] = [];
  const changedLines = new Set(changed);
  for (let line = 1; line <= lines.length; line++) {
    if (!covers(regions, line) || covers(tests, line) || FILLER.test(lines[line - 1] ?? '')) continue;
    let header = line;
    while (DECORATOR.test(lines[header - 1] ?? '') && header < lines.length) header = blockAt(lines, header).to + 1;
    const whole = blockAt(lines, header);
    // Of a class or `describe` that holds tests, only the opening is one block. The rest is read as it comes.
    const holdsTests = tests.some((test) => covers([whole], test.from));
    if (holdsTests) containers.push(whole);
    const span = { from: line, to: holdsTests ? header : whole.to };
    const container = containers.findLast((one) => covers([one], header));
    const [first, text] = [lines[header - 1] ?? '', textOf(lines, span)];
    blocks.push({
      name: holdsTests ? undefined : nameOf(first, text),
      text,
      isImport: IMPORT.test(first),
      isChanged: text.split('\n').some((one, index) => changedLines.has(line + index) && !FILLER.test(one)),
      neighbours: first.includes('__main__')
        ? []
        : tests.filter((test) => !container || covers([container], test.from)),
    });
    line = span.to;
  }
  return blocks;
}

function nameOf(header: string, text: string): string | undefined {
  const name = IMPORT.test(header) ? undefined : DECLARATION.exec(header)?.slice(1).find(Boolean);
  return name && !ACTS_ON_ALL.test(name) && !text.includes('autouse') ? name : undefined;
}

function wordsOf(text: string): Set<string> {
  return new Set(text.match(/\w+/g));
}
