/** What becomes of an agent that is about to stop. */
export type Stopping = { outcome: 'sent-back'; forAgent: string } | { outcome: 'stopped'; forPerson?: string };
