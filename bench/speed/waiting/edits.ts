// The edits that are measured. Each adds one line at the top of a function.

import { randomInt } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Mutation } from '../../trial/mutations.ts';
import type { Rig } from '../rig.ts';
import type { Body } from './functions.ts';
import { languageOf } from './own-tests.ts';

/** A mutation is the harmless line and a wrong value further down. */
export type Edit = 'harmless' | 'unfinished' | 'throwing' | Mutation;

/** `N` stands for a number that no cache has seen. Go would compile a plainer line away, and then not run the tests. */
const LINES = {
  py: { harmless: 'bench_edit = N', unfinished: 'not_written_N()', throwing: 'raise RuntimeError("fault N")' },
  js: { harmless: 'void N;', unfinished: 'notWrittenN();', throwing: "if (Math.abs(N)) throw new Error('fault');" },
  go: {
    harmless: 'if make(map[int]bool)[N] { panic(0) }',
    unfinished: 'notWrittenN()',
    throwing: 'if !make(map[int]bool)[N] { panic("fault") }',
  },
  rs: { harmless: 'let _ = N;', unfinished: 'not_written_N();', throwing: 'if N > 0 { panic!("fault"); }' },
};

/** Edits a project's files in place, and can put them back. */
export class Editor {
  private readonly originals = new Map<string, string>();
  private readonly edits = new Map<Body, { added: string; mutation?: Mutation }>();
  /** Build caches outlive a run of the benchmark. */
  private number = randomInt(1e8, 1e9);

  constructor(private readonly rig: Rig) {}

  original(path: string): string {
    const source = this.originals.get(path) ?? readFileSync(join(this.rig.root, path), 'utf8');
    this.originals.set(path, source);
    return source;
  }

  /** Replaces the function's last edit, and leaves those of other functions. Gives the means to take it back. */
  edit(body: Body, edit: Edit): () => void {
    const last = this.edits.get(body);
    const line = LINES[languageOf(body.path) ?? 'js'][typeof edit === 'string' ? edit : 'harmless'];
    const added = line.replace('N', String(++this.number));
    this.edits.set(body, { added, mutation: typeof edit === 'string' ? undefined : edit });
    this.save(body.path);
    return () => {
      if (last) this.edits.set(body, last);
      else this.edits.delete(body);
      this.save(body.path);
    };
  }

  restore(): void {
    const paths = new Set([...this.edits.keys()].map(({ path }) => path));
    this.edits.clear();
    for (const path of paths) this.save(path);
  }

  private save(path: string): void {
    const lines = this.original(path).split('\n');
    for (const [body, { added, mutation }] of this.edits) {
      if (body.path !== path) continue;
      if (mutation) lines[mutation.line - 1] = mutation.text ?? '';
      lines[body.from - 1] = (lines[body.from - 1] ?? '').replace(/^(\s*).*?(\r?)$/, `$1${added}$2\n$&`);
    }
    const text = lines.join('\n');
    // A write of the same bytes would be one more change for the gate to look at.
    if (text !== readFileSync(join(this.rig.root, path), 'utf8')) this.rig.write(path, text);
  }
}
