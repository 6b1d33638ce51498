import { join } from 'node:path';
import { installedProgram } from '../installed.ts';
import { Agent, install, uninstall } from './agent.ts';
import { Checkout, workFolder } from './checkout.ts';
import { goodCommits } from './commits.ts';
import { describeTruth, type Rig } from './episode.ts';
import { asChange, drawFaults } from './faults.ts';
import { inject } from './injection.ts';
import type { Options } from './options.ts';
import { Reference } from './reference.ts';
import { replay } from './replay.ts';
import type { CommitResult, FaultResult, Miss, Results } from './results.ts';
import { isGreen } from './truth.ts';

/** The suite is timed anew on one fault in this many. */
const RETIMED_EVERY = 10;

/** The share of a limited time that faults may take, the first runs included. Commits get the rest. */
const FOR_FAULTS = 0.8;

type Tell = (line: string) => void;

export async function runTrial(options: Options, tell: Tell): Promise<Results> {
  const { repo, name, mode, seed, test, program = installedProgram() } = options;
  const started = Date.now();
  const work = workFolder();
  const gated = new Checkout(repo, join(work, 'gated'));
  const installation = install(program, work, gated);
  try {
    const cache = options.cache ?? join(work, 'cache');
    const reference = new Reference(new Checkout(repo, join(work, 'reference')), { ...options, cache });
    const head = gated.git(['rev-parse', 'HEAD']).trim();
    const baseline = await reference.baseline(head);
    if (!isGreen(baseline) && baseline.failing.length === 0) {
      throw new Error(
        `${describeTruth(baseline)} and names no failing test. Check --test, and that the project is installed.`,
      );
    }
    gated.prepare();
    gated.setMode(mode);
    await new Agent(installation).check();

    const rig = { gated, installation, reference, head, mode };
    const faults = await injectFaults(rig, options, started + FOR_FAULTS * options.limitMs, tell);
    const commits = await replayCommits(rig, options, started + options.limitMs, tell);
    return { name, mode, head, seed, test, isGreen: isGreen(baseline), suiteMs: reference.timings, commits, faults };
  } finally {
    await uninstall(installation);
  }
}

async function injectFaults(
  rig: Rig,
  { faults, seed, only }: Options,
  end: number,
  tell: Tell,
): Promise<FaultResult[]> {
  const results: FaultResult[] = [];
  for (const fault of drawFaults(rig.gated, faults, seed)) {
    if (only !== undefined && only !== String(fault.index)) continue;
    const result = await inject(rig, fault);
    const { index, kind, via, place, fate, call } = result;
    tell(`fault ${index}, ${kind} by ${via} at ${place}: ${fate}, ${call.outcome} in ${call.ms} ms`);
    tellMisses(result.misses, String(index), tell);
    if (index % RETIMED_EVERY === 0) await rig.reference.retime(rig.head, [asChange(fault)]);
    results.push(result);
    if (Date.now() > end) break;
  }
  return results;
}

async function replayCommits(rig: Rig, options: Options, end: number, tell: Tell): Promise<CommitResult[]> {
  const results: CommitResult[] = [];
  if (options.commits === 0 || Date.now() > end) return results;
  for await (const commit of goodCommits(rig, options.only)) {
    const result = await replay(rig, commit, options);
    const short = commit.id.slice(0, 10);
    const orders = result.orders.map(({ calls }) => `; ${calls.map(({ outcome }) => outcome).join(' ')}`);
    tell(`commit ${short}: ${result.whole.outcome} in ${result.whole.ms} ms${orders.join('')}`);
    tellMisses(result.misses, short, tell);
    if (results.push(result) === options.commits || Date.now() > end) break;
  }
  return results;
}

function tellMisses(misses: readonly Miss[], only: string, tell: Tell): void {
  for (const { kind, evidence } of misses) {
    tell(`MISS: ${kind}. To see it again, add --only ${only}\n${evidence.replace(/^/gm, '    ')}`);
  }
}
