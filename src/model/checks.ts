// What the project's type checkers and linters say. Paths here are absolute.

import { z } from 'zod';

const kindSchema = z.enum(['type', 'lint', 'command']);
export type CheckKind = z.infer<typeof kindSchema>;

export const diagnosticSchema = z.object({
  file: z.string().optional(),
  line: z.number().optional(),
  /** The tool's name for the rule. */
  code: z.string().optional(),
  message: z.string(),
});
export type Diagnostic = z.infer<typeof diagnosticSchema>;

/** A diagnostic that the tree before did not have. */
export const introducedSchema = diagnosticSchema.extend({
  tool: z.string(),
  kind: kindSchema,
  /** The command that mends it. */
  mend: z.object({ command: z.string(), dir: z.string() }).optional(),
});
export type Introduced = z.infer<typeof introducedSchema>;

/** Why a check cannot vouch for a change. */
export const checkObstacleSchema = z.object({
  kind: z.enum(['missing', 'blind', 'no-baseline', 'timeout', 'changed-meanwhile', 'refused', 'own-fault']),
  tool: z.string(),
  reason: z.string(),
});
export type CheckObstacle = z.infer<typeof checkObstacleSchema>;

export interface CheckFindings {
  introduced: Introduced[];
  obstacles: CheckObstacle[];
}

/** A way in which a change makes the checks say less. */
export type Weakening =
  | { kind: 'suppression'; file: string; line: number; marker: string }
  | { kind: 'setting'; file: string; setting: string }
  | { kind: 'check-changed'; command: string };

export interface ListedCheck {
  command: string;
  dir: string;
}

/** How one run of a check went, on the tree as it is. */
export interface CheckTrial extends ListedCheck {
  /** Absent if it was passed over, to save time. */
  seconds?: number;
  diagnostics: number;
  obstacle?: CheckObstacle;
}

/** For sorting checkers or what they found. */
export function typesFirst(a: { kind: CheckKind } | undefined, b: { kind: CheckKind } | undefined): number {
  return Number(b?.kind === 'type') - Number(a?.kind === 'type');
}
