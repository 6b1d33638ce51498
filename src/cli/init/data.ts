// The part of `init` that asks which data the tests may use. `--yes` answers none of it.

import { createDatabase, type DataQuestion, findDataQuestions } from '../../setup/own-databases.ts';
import { saveSetting } from '../../setup/saved-settings.ts';
import { describeDataAnswers, describeDataQuestion, describeMaking, listProposals } from '../../setup/sentences.ts';
import type { Invocation } from '../command.ts';
import { ask, mayAskMore, say } from './dialogue.ts';

/** Whether any setting was saved. Without a terminal, it says what to write. */
export async function settleData(
  invocation: Invocation,
  { offersRenewal }: { offersRenewal: boolean },
): Promise<boolean> {
  const { context } = invocation;
  let isSaved = false;
  for (const question of await findDataQuestions(context)) {
    const { obstacle, proposals } = question;
    if (!obstacle) {
      const renewal = `Renew ${listProposals(proposals)} from your database, as after a migration?`;
      if (offersRenewal && mayAskMore(invocation) && (await ask(invocation, renewal, 'no')))
        await makeDatabases(invocation, question);
      continue;
    }
    say(invocation, describeDataQuestion(context, obstacle));
    if (mayAskMore(invocation) && (await askHow(invocation, question))) isSaved = true;
    else say(invocation, `${describeDataAnswers(context, question)}\n`);
  }
  return isSaved;
}

async function askHow(invocation: Invocation, question: DataQuestion): Promise<boolean> {
  const { context } = invocation;
  const { dir, proposals } = question;
  if (
    proposals.length > 0 &&
    (await ask(invocation, `Give keepgreen a database of its own, ${listProposals(proposals)}?`))
  ) {
    await makeDatabases(invocation, question);
    for (const { variable, value } of proposals) saveSetting(context, dir, ['env', variable], value);
    // Saving accepts the file as it is, and this key in it can only be an agent's.
    saveSetting(context, dir, ['disposableData'], undefined);
    return true;
  }
  const isDisposable = await ask(invocation, 'May the tests use, and empty, the database that they find?', 'no');
  if (isDisposable) saveSetting(context, dir, ['disposableData'], true);
  return isDisposable;
}

async function makeDatabases(invocation: Invocation, question: DataQuestion): Promise<void> {
  for (const proposal of question.proposals)
    say(invocation, describeMaking(proposal, await createDatabase(invocation.context, proposal, question)));
}
