/** A run that is under way. */
export interface Running {
  kind: 'tests' | 'check';
  command: string;
}

export interface TimedRunning extends Running {
  /** For how long it has run. */
  ms?: number;
}
