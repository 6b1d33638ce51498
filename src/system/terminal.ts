import type { Environment } from './process.ts';

/** The caller's end of a command: this process's own streams, or a client of the daemon. */
export interface Terminal {
  cwd: string;
  env: Environment;
  /** Whether a person is looking at the output. */
  isInteractive: boolean;
  /** Set once the caller no longer waits for the output. */
  isAbandoned?: boolean;
  /** All of the standard input, or nothing if it is over `limit` bytes. */
  read(limit: number): Promise<string | undefined>;
  out(text: string): void;
  err(text: string): void;
  /** Present while a line of progress is drawn, which must keep out of a question's way. */
  whileAsking?<T>(ask: () => Promise<T>): Promise<T>;
  /** Runs the user's own command on the caller's streams, and gives its exit code. */
  run(argv: readonly string[], cwd: string, output: 'stdout' | 'stderr'): Promise<number>;
}
