/** What becomes of an agent that is about to stop. A routine note is a receipt of work in which nothing is amiss. */
export type Stopping =
  { outcome: 'sent-back'; forAgent: string } | { outcome: 'stopped'; forPerson?: string; isRoutine?: boolean };
