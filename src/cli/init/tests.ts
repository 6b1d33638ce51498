// The part of `init` that finds the tests and the checks, and tries them while the person watches.

import { forgetChangedFiles } from '../../data/changed-files.ts';
import { tryChecks } from '../../gate/operations/try-checks.ts';
import {
  describeCheckCosts,
  describeCost,
  describeSaving,
  describeSuggestion,
  describeSuites,
} from '../../setup/sentences.ts';
import { suggestTestCommand } from '../../setup/suggestion.ts';
import { findSuites, NO_RUNNER, runSuites, type SetupFault, type Suites } from '../../setup/suites.ts';
import type { Invocation } from '../command.ts';
import { settleData } from './data.ts';
import { ask, mayAskMore, say } from './dialogue.ts';

/** Shows how the project is tested, and gives a command that is to be saved. `--yes` accepts none that is only a guess. */
export async function chooseTestCommand(invocation: Invocation, found: Suites): Promise<string | undefined> {
  const { context, options } = invocation;
  const given = options['test-command'];
  if (typeof given === 'string' && given.trim()) {
    say(invocation, describeSaving(given));
    return given;
  }
  say(invocation, describeSuites(context, found));
  const suggestion = found.suites.length === 0 ? suggestTestCommand(context) : undefined;
  if (!suggestion) return undefined;
  const asks = mayAskMore(invocation);
  say(invocation, describeSuggestion(context, suggestion, { asks }));
  return asks && (await ask(invocation, 'Save it as the testCommand?')) ? suggestion.command : undefined;
}

/** Runs the tests and tells how it went. Gives what keeps the gate from judging, if anything does. */
export async function tryTests(invocation: Invocation, found: Suites): Promise<SetupFault | undefined> {
  if (found.suites.length === 0) return NO_RUNNER;
  // A file may have been changed by the person's own server, so the tests get another try.
  forgetChangedFiles(invocation.context.here.store);
  await settleData(invocation, { offersRenewal: true });
  let run = await runSuites(invocation.context);
  if (run.hasChangedData && (await settleData(invocation, { offersRenewal: false })))
    run = await runSuites(invocation.context);
  // The run may have shown which tools a command calls.
  const cost = run.fault ? '' : `${describeCost(await findSuites(invocation.context), run)}\n`;
  say(invocation, `${run.text}\n${cost}`);
  return run.fault;
}

export async function timeChecks(invocation: Invocation): Promise<void> {
  const trials = await tryChecks(invocation.context);
  say(invocation, `${describeCheckCosts(invocation.context, trials)}\n`);
}
