// What the runner and its probe in bun say to each other. The probe bundles this file, so it imports nothing.

/** Names the plan's file. */
export const BUN_PLAN = 'KEEPGREEN_BUN_PLAN';

/** The body of a function. One that is no block is an expression. */
export type Body = [name: string, start: number, end: number];

export interface MarkedFile {
  /** Of the text that the places are true of. */
  length: number;
  bodies: Body[];
}

export interface BunPlan {
  files: Record<string, MarkedFile>;
  /** The file that takes a line of JSON for each `Entered`. */
  output: string;
}

export interface Entered {
  /** Absent for what ran outside any test. */
  testFile?: string;
  marks: string[];
}
