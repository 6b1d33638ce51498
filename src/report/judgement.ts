import type { Decision, Findings, Note } from '../model/findings.ts';
import type { FileMagnitude } from '../model/verdict.ts';

/** All that the answer to one change is worded from. */
export interface Judgement {
  id: string;
  decision: Decision;
  findings: Findings;
  files: FileMagnitude[];
  notes: Note[];
  /** Whether the agent's own tool has told it that the edit was made. */
  toolSaidDone: boolean;
  /** Whether a shelved change comes back when its test is updated. */
  isStepsMode?: boolean;
}
