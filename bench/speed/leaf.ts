import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Rig } from './rig.ts';

/** A Python file that is edited again and again. */
export class Leaf {
  private readonly original: string;
  private edits = 0;

  constructor(
    private readonly rig: Rig,
    readonly path: string,
  ) {
    this.original = readFileSync(join(rig.root, path), 'utf8');
  }

  /** A version that the gate has not seen. */
  nextChange(): { path: string; content: string } {
    return { path: this.path, content: `${this.original}\n_bench_edit = ${++this.edits}\n` };
  }

  editByHand(): void {
    this.rig.write(this.path, this.nextChange().content);
  }
}
