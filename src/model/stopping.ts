/** What becomes of an agent that is about to stop. A routine note only lists open todos, and suites that are never run. */
export type Stopping =
  { outcome: 'sent-back'; forAgent: string } | { outcome: 'stopped'; forPerson?: string; isRoutine?: boolean };
