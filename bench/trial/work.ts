// How the trial's agent gets through work in several steps: it does what each verdict says, and no more.

import { offersComeback, outcomeOf, resumeRefOf } from './answers.ts';
import { isTest } from './sources.ts';

export interface Work<Step> {
  steps: readonly Step[];
  pathsOf(step: Step): string[];
  /** Whether the step can be made on the files as they are. */
  applies(step: Step): boolean;
  /** Gives the text of the verdict. */
  send(step: Step): Promise<string>;
  resume(ref: string, step: Step): Promise<unknown>;
  /** The files that are not as the steps up to this one should have left them. */
  missingAfter(step: Step): string[];
  /** Called if some still are, after every `resume`. */
  onStuck(step: Step): Promise<void> | void;
}

/** Gives the number of `resume` calls. One is put off while the next step edits a test, which may make it needless. */
export async function workThrough<Step>(work: Work<Step>): Promise<number> {
  let reverts: { step: Step; verdict: string }[] = [];
  let resumes = 0;
  for (const [index, step] of work.steps.entries()) {
    const verdict = await work.send(step);
    if (outcomeOf(verdict) === 'reverted') reverts.push({ step, verdict });
    const isShelved = (revert: { step: Step }): boolean =>
      work.missingAfter(step).some((path) => work.pathsOf(revert.step).includes(path));
    reverts = reverts.filter(isShelved);

    const next = work.steps[index + 1];
    const mayComeBack = reverts.length > 0 && reverts.every((revert) => offersComeback(revert.verdict));
    if (mayComeBack && next && work.pathsOf(next).some(isTest) && work.applies(next)) continue;
    for (const revert of reverts.splice(0)) {
      const ref = resumeRefOf(revert.verdict);
      if (!ref || !isShelved(revert)) continue;
      resumes += 1;
      await work.resume(ref, revert.step);
    }
    if (work.missingAfter(step).length > 0) await work.onStuck(step);
  }
  return resumes;
}
