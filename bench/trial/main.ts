// `npm run trial`: measures the gate on a real repository. README.md here has the method.

import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf } from '../../src/system/errors.ts';
import { type Options, parseRequest, USAGE } from './options.ts';
import { loadTaskResults, type TaskResult } from './recordings/results.ts';
import { runRecordings } from './recordings/run.ts';
import { summariseTasks, taskTargetsOf } from './recordings/summary.ts';
import { type Results, resultsSchema } from './results.ts';
import { summarise, type Target, targetsOf } from './summary.ts';
import { runTrial } from './trial.ts';

const EXIT = { met: 0, missed: 1, failed: 2 };

try {
  // npm runs a script in the package's folder, and says in INIT_CWD where the user was.
  const request = parseRequest(process.argv.slice(2), process.env.INIT_CWD ?? process.cwd());
  if (request.kind === 'help') console.log(USAGE);
  else if (request.kind === 'trial') report(await tryAndSave(request.trials));
  else if (request.kind === 'recordings') reportTasks(await runRecordings(request.options, console.error));
  else if (request.files.every((file) => file.endsWith('.jsonl'))) reportTasks(request.files.flatMap(loadTaskResults));
  else report(request.files.map(load));
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = EXIT.failed;
}

async function tryAndSave(trials: readonly Options[]): Promise<Results[]> {
  const all: Results[] = [];
  for (const options of trials) {
    if (trials.length > 1) console.error(`# ${options.name}`);
    const results = await runTrial(options, console.error);
    all.push(results);
    if (!options.out) continue;
    mkdirSync(dirname(options.out), { recursive: true });
    writeFileSync(options.out, `${JSON.stringify(results, null, 2)}\n`);
  }
  return all;
}

function load(file: string): Results {
  return resultsSchema.parse(JSON.parse(readFileSync(file, 'utf8')));
}

function report(results: readonly Results[]): void {
  conclude(summarise(results), targetsOf(results));
}

function reportTasks(results: readonly TaskResult[]): void {
  conclude(summariseTasks(results), taskTargetsOf(results));
}

function conclude(summary: string, targets: readonly Target[]): void {
  console.log(summary);
  process.exitCode = targets.every(({ isMet }) => isMet) ? EXIT.met : EXIT.missed;
}
