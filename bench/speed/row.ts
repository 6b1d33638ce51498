import type { Rig } from './rig.ts';
import type { Line } from './table.ts';

export interface Options {
  scale: number;
  samples?: number;
}

/** Measures one target. */
export type Row = (rig: Rig, options: Options) => Line[];
