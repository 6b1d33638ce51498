export interface CheckRequest {
  /** Paths, or parts of the names of tests. With none, every test is meant. */
  wanted?: readonly string[];
  /** An agent's check then runs even the tests that have passed on these bytes. A person's always does. */
  fresh?: boolean;
}
