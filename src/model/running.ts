/** A run that is under way. */
export interface Running {
  kind: 'tests' | 'check';
  command: string;
}
