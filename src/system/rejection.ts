/** Input that we refuse before anything is written. The message is for the agent: what is wrong, and how to fix it. */
export class Rejection extends Error {
  override readonly name: string = 'Rejection';
}
