import { readFileSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { readSource } from '../../src/runners/python/source.ts';
import type { Rig } from './rig.ts';

const TEST = /(^|\/)_*(tests?|specs?)_*\/|[._](test|spec)\.|(^|\/)test_/;
const NOT_A_MODULE =
  /(^|\/)(docs?|examples?|scripts?|bench\w*|fuzz|testdata|\.\w+)\/|config|\.d\.ts$|__\w+__|setup\.py|build\.rs/;

/** A source file that is edited again and again. */
export class Leaf {
  private readonly original: string;
  private edits = 0;

  constructor(
    private readonly rig: Rig,
    readonly path: string,
    private readonly inside?: string,
  ) {
    this.original = readFileSync(join(rig.root, path), 'utf8');
  }

  /** A version that no tool has seen. It adds a statement, since a comment would leave some tools' caches valid. */
  nextChange(): { path: string; content: string } {
    const added = statement(extname(this.path), ++this.edits);
    const content = this.inside ? withinFunction(this.original, this.inside, added) : `${this.original}\n${added}\n`;
    return { path: this.path, content };
  }

  editByHand(): void {
    this.rig.write(this.path, this.nextChange().content);
  }
}

/** A guess at a leaf of a real project: of the modules that a test names, the one that the fewest files name. */
export function guessLeaf(rig: Rig, sources: RegExp): string | undefined {
  const paths = rig.run(['git', 'ls-files', '-z']).split('\0');
  const files = paths
    .filter((path) => sources.test(path))
    .map((path) => ({ path, words: new Set(readFileSync(join(rig.root, path), 'utf8').split(/[^\w-]+/)) }));
  const candidates = files
    .filter(({ path }) => !TEST.test(path) && !NOT_A_MODULE.test(path))
    .map(({ path }) => {
      const name = path.endsWith('.go') ? basename(dirname(path)) : basename(path, extname(path));
      return { path, users: files.filter(({ words }) => words.has(name)) };
    });
  const tested = candidates.filter(({ users }) => users.some(({ path }) => TEST.test(path)));
  return (tested.length > 0 ? tested : candidates).toSorted((a, b) => a.users.length - b.users.length)[0]?.path;
}

/** Puts a statement first in a Python function, after its docstring. */
function withinFunction(source: string, name: string, added: string): string {
  const { statements } = readSource(source);
  const header = statements.findIndex(({ code }) => code.startsWith(`def ${name}(`));
  const first = statements.slice(header + 1).find(({ code }) => !/^r?\(\s*\)$/.test(code));
  if (header < 0 || !first) throw new Error(`the file has no Python function "${name}".`);
  return source
    .split('\n')
    .toSpliced(first.from - 1, 0, ' '.repeat(first.indent) + added)
    .join('\n');
}

function statement(extension: string, n: number): string {
  if (extension === '.py') return `_bench_edit = ${n}`;
  if (extension === '.go') return `func init() { println(${n}) }`;
  return extension === '.rs' ? `const _: u32 = ${n};` : `void ${n};`;
}
