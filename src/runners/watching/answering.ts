// Runs a command, and has each of its steps wait for an answer before it starts.

import { mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { attempt } from '../../system/errors.ts';
import { readText } from '../../system/files.ts';
import { tryParseJson } from '../../system/json.ts';
import type { Environment } from '../../system/process.ts';
import type { Job, Run } from '../runner.ts';
import { type Answer, LINEAGE } from './protocol.ts';
import { placeStandIns } from './stand-ins.ts';

/** One program call of a watched command. */
export interface Step {
  argv: string[];
  dir: string;
  /** What its variables add to the command's. */
  env: Environment;
  /** It starts with that of each step that led to it. */
  lineage: string;
  at: number;
}

const LOOK_EVERY_MS = 4;
const questionSchema = z.object({ argv: z.array(z.string()), dir: z.string(), env: z.record(z.string(), z.string()) });

export async function withAnswers(
  job: Job,
  start: (job: Job) => Promise<Run>,
  answer: (step: Step) => Promise<Answer>,
): Promise<Run> {
  const folder = mkdtempSync(join(job.scratch(), 'steps-'));
  const standIns = placeStandIns(folder, job.env);
  const replies: Promise<void>[] = [];

  const reply = async (stem: string): Promise<void> => {
    const question = tryParseJson(questionSchema, readText(`${stem}.question`));
    rmSync(`${stem}.question`, { force: true, recursive: true });
    let said: Answer = { action: 'end', isSuccess: false };
    try {
      if (!question) return;
      const { argv, dir, env } = question;
      said = await answer({ argv, dir, env: standIns.changesIn(env), lineage: `${env[LINEAGE]} `, at: Date.now() });
    } finally {
      // The command can write this folder, so nothing is written through what is there already.
      attempt(() => writeFileSync(`${stem}.reply`, JSON.stringify(said), { flag: 'wx' }));
      attempt(() => renameSync(`${stem}.reply`, `${stem}.answer`));
    }
  };
  const looking = setInterval(() => {
    const names = (attempt(() => readdirSync(folder)) ?? []).filter((name) => name.endsWith('.question'));
    for (const name of names) {
      const replied = reply(join(folder, name.replace(/\.question$/, '')));
      // It is awaited when the command has ended.
      replied.catch(() => {});
      replies.push(replied);
    }
  }, LOOK_EVERY_MS);

  try {
    return await start({ ...job, env: standIns.env });
  } finally {
    clearInterval(looking);
    await Promise.all(replies);
    rmSync(folder, { force: true, recursive: true });
  }
}
