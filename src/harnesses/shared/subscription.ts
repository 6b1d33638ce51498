/** An event that a harness must be set up to send us. */
export interface Subscription {
  event: string;
  /** A pattern for the names of the tools whose calls are wanted. */
  matcher?: string;
  timeoutSeconds: number;
}

/** Far above any test budget: a hook that is killed gives no verdict. */
export const timeoutSeconds = 600;
