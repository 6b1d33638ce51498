// What a watched command's steps say to keepgreen, and what they are told. Probes bundle this file, so it imports nothing.

/** Names the folder in which steps leave their questions. Without it, stand-ins and probes do nothing. */
export const QUESTIONS = 'KEEPGREEN_WATCH';
/** The process ids of the steps that led to this one, with spaces between. */
export const LINEAGE = 'KEEPGREEN_STEPS';

/** A step that is about to start. */
export interface Question {
  argv: string[];
  dir: string;
  env: Record<string, string | undefined>;
}

export type Answer =
  /** It runs, and with `watch` its own steps ask too. */
  | { action: 'watch' | 'run' }
  /** It does not run, and ends as if it had. */
  | { action: 'end'; isSuccess: boolean; output?: string };

/** How `ask.cjs` passes an answer on to stand-in.sh and keepgreen_watching.py. Any other code is the step's own. */
export const EXIT_CODES = { watch: 70, run: 71 } as const;
