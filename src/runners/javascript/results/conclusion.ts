// Decides how a run ended, from its exit, its output and the probes' events.
import type { Exit } from '../../../system/process.ts';
import { type Job, type Run, type TestResult, WHOLE_SUITE } from '../../runner.ts';
import { isCutShort } from '../../shared/scope.ts';
import { COMMAND_NOT_FOUND } from '../../shared/whole.ts';
import type { Project, Site } from '../project.ts';
import type { Plan } from '../protocol.ts';
import type { Event } from './events.ts';
import { collectResults } from './results.ts';
import type { Transcript } from './transcript.ts';

export interface Output {
  exit: Exit;
  transcript: Transcript;
}

/** One start of a tool with the probes in it. */
export interface Attempt extends Output {
  plan: Plan;
  events: Event[];
}

/** Gives the command one result, by its exit code and what it printed. */
export function judgeWhole(project: Site, output: Output): Run {
  const { exit, transcript } = output;
  const only = (result: Omit<TestResult, 'unit' | 'name'>): { tests: TestResult[]; faults: [] } => ({
    tests: [{ unit: WHOLE_SUITE, name: project.command, ...result }],
    faults: [],
  });
  const reason = whyUnstarted(project, output);
  if (reason) return { ended: 'unstarted', reason };
  if (exit.ended !== 'exited') return { ended: 'timeout', building: false, ...only({ status: 'running' }) };
  if (exit.code === 0 && transcript.ranNothing()) return { ended: 'finished', tests: [], faults: [] };
  if (exit.code === 0) return { ended: 'finished', ...only({ status: 'passed' }) };
  const { message, places } = transcript.explain();
  return { ended: 'finished', ...only({ status: 'failed', message, origin: places[0] }) };
}

export function conclude(project: Project, attempt: Attempt, job: Job): Run {
  const { exit, events, transcript } = attempt;
  const reason = events.length === 0 && whyUnstarted(project, attempt);
  if (reason) return { ended: 'unstarted', reason };
  const folders = { root: project.root, top: project.workspace.root.dir };

  if (exit.ended !== 'exited') {
    const building = !events.some(isOfTestCode);
    return { ended: 'timeout', building, ...collectResults(events, folders, 'timeout') };
  }

  // A test that was running when the tool stopped early did not take its process down.
  const soFar = job.stopsEarly && collectResults(events, folders, 'timeout');
  if (soFar && isCutShort(soFar, job)) return { ended: 'finished', ...soFar };

  const { tests, faults } = collectResults(events, folders, 'finished');
  const isExplained = faults.some(({ unit }) => unit === WHOLE_SUITE) || events.some(({ type }) => type === 'excused');
  if (exit.code === 0 || isExplained || (transcript.foundNoTests() && tests.length === 0)) {
    return { ended: 'finished', tests, faults };
  }
  return { ended: 'finished', tests, faults: [...faults, { unit: WHOLE_SUITE, ...transcript.explain() }] };
}

export function isOfTestCode(event: Event): boolean {
  return event.type === 'loading' || 'file' in event;
}

function whyUnstarted({ workspace: { manager } }: Site, { exit, transcript }: Output): string | undefined {
  if (exit.ended === 'unstarted')
    return exit.reason.startsWith(`${manager} `)
      ? `${exit.reason}; install ${manager}`
      : `${exit.reason}; run ${manager} install`;
  if (exit.ended === 'aborted' || exit.code === 0) return undefined;
  const missing = transcript.missingProgram() ?? (exit.code === COMMAND_NOT_FOUND ? 'the test tool' : undefined);
  return missing && `${missing} is not installed; run ${manager} install`;
}
