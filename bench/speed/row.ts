import type { Rig } from './rig.ts';
import type { Line } from './table.ts';

export interface Options {
  /** A project to measure in place of the generated ones. */
  repo?: string;
  /** The source file to edit in it. */
  file?: string;
  /** The Python function of that file to edit, in place of the file's end. */
  inside?: string;
  scale: number;
  samples?: number;
}

/** Measures one target. Gives no lines if it does not apply to the project. */
export type Row = (rig: Rig, options: Options) => Line[] | Promise<Line[]>;
