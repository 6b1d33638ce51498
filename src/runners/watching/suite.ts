// A command that is more than one plain call, as a suite. A run of all its tests is a run of the command, which is watched.
// The calls that this shows are repeated directly for a part.

import type { ChangedFile, Job, Outliner, Run, Scope, Selection, Suite } from '../runner.ts';
import { widened } from '../shared/import-graph.ts';
import { NO_OUTLINE } from '../shared/outlining.ts';
import { unitsOf } from '../shared/scope.ts';
import { type KnownCall, withoutSuite, withSuite } from './calls.ts';
import { isCurrent, jobFor, type Learnt, recall, remember } from './learnt.ts';
import { repeatCalls } from './repeating.ts';
import type { Script } from './script.ts';
import { joinSelections, LATER_STEPS } from './units.ts';
import { type Watched, Watching } from './watching.ts';

export function watchedSuite(script: Script): Suite {
  const { runner, root, command, definition } = script;
  const learnt = recall(script);
  const calls = callsOf(script, learnt);
  const suites = calls.map(({ suite }) => suite);
  const [first] = suites;
  return {
    runner,
    root,
    command,
    definition,
    skippedTools: script.skippedTools ?? learnt?.skippedTools,
    hasUnseenSteps: hasUnseenSteps(script, calls),
    outline: outlineOf(suites),
    recorder: suites.every(({ recorder }) => recorder === first?.recorder) ? first?.recorder : undefined,
    select: (changed, job) => select(script, changed, job),
    run: (scope, job) => run(script, scope, job),
    warmUp: (job) => warmUp(script, job),
  };
}

async function run(script: Script, scope: Scope, job: Job): Promise<Run> {
  const known = recall(script);
  const current = known && isCurrent(script, known, job) ? known : undefined;
  if (current?.calls.length === 0 && !current.isWhole && script.plain) return script.plain.run(scope, job);
  // With nothing to skip and nothing to take over, watching would only cost time.
  if (current?.isWhole && script.isAsWritten) return script.start(job);

  const calls = current?.calls.length ? callsOf(script, current) : [];
  const isForCalls = unitsOf(scope)?.every((unit) => unit !== LATER_STEPS);
  if (current && calls.length > 0 && isForCalls && !script.isAsWritten) {
    const repeated = await repeatCalls(calls, script.view, scope, job);
    remember(script, { ...current, calls: calls.map(withoutSuite) });
    if (repeated) return repeated;
  }
  return watchAndLearn(script, { known, calls }, scope, job);
}

async function watchAndLearn(
  script: Script,
  { known, calls }: { known?: Learnt; calls: KnownCall[] },
  scope: Scope,
  job: Job,
): Promise<Run> {
  const { view, root } = script;
  const hasCalls = callsOf(script, known).length > 0;
  const watch = (needsRealRuns: boolean): Promise<Watched> =>
    new Watching(script, { calls, hasCalls, needsRealRuns }, scope, job).run();
  const first = await watch(!!known?.needsRealRuns);
  // Only a run with the tools' own output shows whose fault the failure is. That would start the excluded tests too.
  const mayRetry = first.failedAfterCall && calls.length === 0 && !known?.mustWatchAgain && !known?.needsRealRuns;
  const second = mayRetry && !view.files(root).some(({ path }) => view.excludes(path)) ? await watch(true) : undefined;
  const { run: result, learnt, hasEndedWell } = second?.hasEndedWell ? second : first;

  // A failure of the command has to show again in each run of its proof. For the whole suite it would anyway.
  const isProof = !!known?.mustWatchAgain && !job.traced;
  const hasAllCalls =
    hasEndedWell || (result.ended === 'finished' && result.faults.some(({ unit }) => unit === LATER_STEPS));
  const mustWatchAgain =
    result.ended === 'finished' ? !!unitsOf(scope) && (!hasAllCalls || isProof) : calls.length === 0;
  if (hasEndedWell || learnt.calls.length > 0) remember(script, { ...learnt, mustWatchAgain });
  else remember(script, { ...(known ?? learnt), mustWatchAgain: !known?.isWhole });
  return result;
}

async function select(script: Script, changed: readonly ChangedFile[], job: Job): Promise<Selection> {
  const calls = callsOf(script, recall(script));
  if (calls.length === 0) return { kind: 'all', likely: [] };
  const selections: Selection[] = [];
  for (const { suite } of calls) selections.push(await suite.select(changed, job));
  const joined = joinSelections(selections, calls, (index, unit) => !!calls[index]?.readers.includes(unit));
  if (joined.kind === 'none') return hasUnseenSteps(script, calls) ? widened(joined) : joined;
  // No import leads from a built file to its source.
  const costly = calls.flatMap(({ units, outputs, readers }) =>
    outputs.length > 0
      ? units.filter((unit) => readers.includes(unit) || joined.importers?.includes(unit) === false)
      : [],
  );
  return { ...joined, costly };
}

function hasUnseenSteps({ isAsWritten }: Script, calls: readonly KnownCall[]): boolean {
  return !!isAsWritten || calls.some(({ needsCommand, outputs }) => needsCommand || outputs.length > 0);
}

/** The first call that needs nothing before it is the likeliest to run. */
async function warmUp(script: Script, job: Job): Promise<void> {
  const learnt = recall(script);
  const calls = learnt && isCurrent(script, learnt, job) ? callsOf(script, learnt) : [];
  const [largest] = calls.filter(({ needsCommand }) => !needsCommand).sort((a, b) => b.units.length - a.units.length);
  if (largest) await largest.suite.warmUp?.(jobFor(largest, job));
}

/** Until the command has been watched, they are what its text shows. */
function callsOf(script: Script, learnt?: Learnt): KnownCall[] {
  if (learnt?.isWhole) return [];
  if (learnt?.calls.length)
    return learnt.calls.flatMap((call) => {
      const suite = script.suiteOf(call);
      return suite ? withSuite(script, call, suite) : [];
    });
  const suites = learnt && !learnt.mustWatchAgain ? [script.plain ?? []].flat() : script.expected;
  return suites.map((suite) => withSuite(script, { ...UNSEEN, dir: suite.root }, suite));
}

const UNSEEN = {
  argv: [],
  env: {},
  unset: [],
  units: [],
  needsCommand: true,
  outputs: [],
  removed: [],
  readers: [],
  builtAt: '',
};

function outlineOf(suites: readonly Suite[]): Outliner | undefined {
  const outliners = [...new Set(suites.flatMap(({ outline }) => outline ?? []))];
  if (outliners.length <= 1) return outliners[0];
  return (path, source) =>
    outliners.map((outline) => outline(path, source)).find(({ regions }) => regions.length > 0) ?? NO_OUTLINE;
}
