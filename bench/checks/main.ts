// `npm run bench:checks`: measures the checks on real repositories. README.md here has the method.

import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { installedProgram } from '../installed.ts';
import { cloneOf } from '../prepared.ts';
import { install, uninstall } from '../trial/agent.ts';
import { Checkout, workFolder } from '../trial/checkout.ts';
import {
  type FaultFate,
  type GoodFate,
  type GoodResult,
  type Result,
  type Rig,
  tryFault,
  tryGoodChange,
} from './cases.ts';
import { type Case, harmlessChanges, realCommits, typeFaults } from './changes.ts';
import { REPOSITORIES, type Repository } from './repositories.ts';
import { type Measured, summarise } from './summary.ts';
import { countAdded, diagnosticsOf, type Said } from './truth.ts';
import { measureWaits } from './waits.ts';

const USAGE = `npm run bench:checks -- CLONES [NAME...] [--only faults,good,waits] [--without-tests] [--seconds N]

--seconds starts no further case of a kind, in one repository, after that time.
--without-tests leaves the faults and good changes to the checks alone. Waits always include the tests.

CLONES is a folder with a clone of each of these, as OWNER+NAME or NAME, with its dependencies and checkers installed:
${REPOSITORIES.map(({ name }) => `  ${name}`).join('\n')}`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: 'string' }, 'without-tests': { type: 'boolean' }, seconds: { type: 'string' } },
});
const [clones, ...names] = positionals;
const parts = values.only?.split(',') ?? ['faults', 'good', 'waits'];
const needsTruth = parts.includes('faults') || parts.includes('good');
const limitMs = 1000 * Number(values.seconds ?? Infinity);
if (clones === undefined || !(limitMs > 0)) {
  console.error(USAGE);
  process.exit(2);
}

const measured: Measured[] = [];
for (const repository of REPOSITORIES) {
  const name = basename(repository.name);
  if (names.length > 0 && !names.includes(name)) continue;
  if (!needsTruth && !repository.edited) continue;
  measured.push(await measure(repository, cloneOf(repository.name, resolve(process.env.INIT_CWD ?? '.', clones))));
}
const { text, isMet } = summarise(measured);
console.log(text);
process.exitCode = isMet ? 0 : 1;

async function measure(repository: Repository, clone: string): Promise<Measured> {
  const { name, commit, types, others, edited } = repository;
  const work = workFolder();
  const checkout = new Checkout(clone, join(work, basename(clone)));
  checkout.moveTo(commit);
  checkout.prepare();
  const installation = install(installedProgram(), work, checkout);
  const rig = { repository, checkout, installation, testCommand: values['without-tests'] ? 'true' : undefined };
  try {
    const waits = parts.includes('waits') && edited ? await measureWaits(rig, edited) : undefined;
    if (!needsTruth) return { name, waits, faults: [], harmless: [], commits: [] };
    const oldTypes = await diagnosticsOf(checkout, [types], commit);
    const old = [...oldTypes, ...(await diagnosticsOf(checkout, others, commit))];
    console.error(`${name}: ${old.length} old diagnostics`);
    const files = old.map(({ file }) => file);
    const wanted = (count: number): number => (parts.includes('good') ? count : 0);
    return {
      name,
      oldDiagnostics: old.length,
      waits,
      faults: parts.includes('faults') ? await tryFaults(rig, oldTypes) : [],
      harmless: await tryGood(rig, harmlessChanges(checkout, commit, files), wanted(repository.harmless)),
      commits: await tryGood(rig, realCommits(checkout, commit), wanted(repository.commits)),
    };
  } finally {
    await uninstall(installation);
  }
}

/** Only those that the project's own checker sees. */
async function tryFaults(rig: Rig, old: readonly Said[]): Promise<Result<FaultFate>[]> {
  const { checkout, repository } = rig;
  const results: Result<FaultFate>[] = [];
  for (const fault of inTime(typeFaults(checkout, repository.commit))) {
    if (results.length === repository.faults) break;
    const now = await diagnosticsOf(checkout, [repository.types], fault.base, fault.changes);
    if (countAdded(old, now) > 0) results.push(tell(await tryFault(rig, fault)));
  }
  return results;
}

/** One that the tests revert, or from a time when the project had no check that works today, is not counted. */
async function tryGood(rig: Rig, cases: Iterable<Case>, count: number): Promise<GoodResult[]> {
  const results: GoodResult[] = [];
  let tried = 0;
  for (const good of inTime(cases)) {
    if (results.length === count || tried++ === 2 * count) break;
    const result = tell(await tryGoodChange(rig, good));
    if (result.fate !== 'not checked') results.push(result);
  }
  return results;
}

function* inTime(cases: Iterable<Case>): Generator<Case> {
  const end = Date.now() + limitMs;
  for (const one of cases) {
    if (Date.now() > end) return;
    yield one;
  }
}

function tell<One extends Result<FaultFate | GoodFate>>(result: One): One {
  const { name, fate, transcript } = result;
  const isPlain = fate === 'told by a check' || fate === 'silent';
  console.error([`${name}: ${fate}`, ...(isPlain ? [] : transcript)].join('\n').replaceAll('\n', '\n    '));
  return result;
}
