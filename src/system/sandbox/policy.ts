// What an agent's shell may do, as its harness says. The project's code gets no more.

import { z } from 'zod';

/** Absolute paths, or patterns for them. Of two rules, the one for the deeper path wins. */
const paths = z.array(z.string());

export const sandboxPolicySchema = z.object({
  writable: paths,
  readOnly: paths,
  hidden: paths,
  /** Exceptions to `hidden`. All else that is not hidden is readable too. */
  readable: paths,
  hasNetwork: z.boolean(),
  hasUnixSockets: z.boolean(),
  withheldVariables: z.array(z.string()),
});
export type SandboxPolicy = z.infer<typeof sandboxPolicySchema>;
export type PathLists = Pick<SandboxPolicy, 'writable' | 'readOnly' | 'hidden' | 'readable'>;

/** Reads everything, writes nothing, and reaches no other program. */
export const STRICT_POLICY: SandboxPolicy = {
  writable: [],
  readOnly: [],
  hidden: [],
  readable: [],
  hasNetwork: false,
  hasUnixSockets: false,
  withheldVariables: [],
};
