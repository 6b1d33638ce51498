// What `init` has to ask about a project's data, and the databases that it makes.

import { existsSync } from 'node:fs';

import { POSTGRESQL } from '../data/address.ts';
import type { DataProject } from '../data/project.ts';
import { type Proposal, proposeDatabase } from '../data/proposal.ts';
import { findDataUse } from '../data/sharing.ts';
import { copyDatabase, copyIn, overwriteDatabase } from '../data/sqlite-copy.ts';
import { dataOf, planAllSuites, whyDataForbids } from '../gate/operations/check.ts';
import type { DataObstacle } from '../model/findings.ts';
import type { Context } from '../sessions/context.ts';
import { withScratch } from '../workspace/state/scratch.ts';
import { editsToAdd, makeEdit } from './file-edits.ts';
import { gitExclusion } from './git-exclude.ts';
import { createPostgresql } from './postgresql.ts';

export interface DataQuestion {
  /** Absent if the suite runs already, on databases that `init` has made and can renew. */
  obstacle?: DataObstacle;
  /** The folder of the keepgreen.json that is to hold the answer. */
  dir: string;
  project: DataProject;
  /** Empty unless there is one for each of the suite's databases. */
  proposals: Proposal[];
}

/** One for each keepgreen.json and answer. */
export async function findDataQuestions(context: Context): Promise<DataQuestion[]> {
  const { suites } = await planAllSuites(context, context.here, context.here.root);
  const questions = suites.flatMap((planned): DataQuestion[] => {
    const { view, suite } = planned;
    const { project, shared } = dataOf(planned);
    const obstacle = whyDataForbids(planned);
    const databases = obstacle ? shared : findDataUse({ ...project, given: {} }).shared;
    const found = databases.flatMap((one) =>
      one.despite === 'overridden' ? [] : (proposeDatabase(one, project) ?? []),
    );
    const proposals = found.length === databases.length ? uniqueBy(found, ({ variable }) => variable) : [];
    const isInForce = ({ variable, value }: Proposal): boolean => view.settings(suite.root).env[variable] === value;
    const isRenewable = proposals.some(hasTables) && proposals.every(isInForce);
    return obstacle || isRenewable ? [{ obstacle, dir: view.settingsFolder(suite.root), project, proposals }] : [];
  });
  return uniqueBy(questions, ({ obstacle, dir, proposals }) =>
    JSON.stringify([obstacle, dir, proposals.map(({ value }) => value)]),
  );
}

/** Gives the reason if the person has to make it. */
export async function createDatabase(
  context: Context,
  proposal: Proposal,
  { project, obstacle }: DataQuestion,
): Promise<string | undefined> {
  const { files, persons } = proposal;
  const renews = !obstacle;
  if (persons.address.engine === POSTGRESQL) return createPostgresql(context, proposal, project, { renews });
  // The other servers make a database when it is first used.
  if (!files)
    return persons.address.engine.family === 'sql' ? 'keepgreen makes only those of PostgreSQL and SQLite' : undefined;
  if (renews || !existsSync(files.to)) await copySqlite(context, files);
  return undefined;
}

async function copySqlite(context: Context, { from, to }: { from: string; to: string }): Promise<void> {
  const exclusion = await gitExclusion(context, `${to}*`);
  for (const edit of exclusion ? editsToAdd(exclusion) : []) makeEdit(context, edit);
  await withScratch(context.home, async ({ dir }) => {
    copyDatabase(from, dir);
    overwriteDatabase(to, copyIn(dir, from));
  });
}

function hasTables({ files, persons }: Proposal): boolean {
  return files !== undefined || persons.address.engine === POSTGRESQL;
}

function uniqueBy<T>(items: readonly T[], keyOf: (item: T) => string): T[] {
  return [...new Map(items.toReversed().map((item) => [keyOf(item), item])).values()].toReversed();
}
