import { basename, resolve } from 'node:path';
import { covers } from '../../../languages/syntax-node.ts';
import { readText } from '../../../system/files.ts';
import { relativePosix } from '../../../system/paths.ts';
import { type Fault, type Results, type TestResult, WHOLE_SUITE } from '../../runner.ts';
import { explainLines } from '../../shared/output.ts';
import { outline } from '../outline.ts';
import { nameOfTest } from '../protocol.ts';
import type { Event, TestEvent, Thrown } from './events.ts';
import { summarize } from './message.ts';
import { placesOf } from './places.ts';

export interface Folders {
  /** Units are paths from here. */
  root: string;
  /** The project's own code lies below here. */
  top: string;
}

type Outcome = Omit<TestEvent, 'type' | 'status'> & Pick<TestResult, 'status'>;

type FileEvent = Extract<Event, { type: 'start' | 'test' | 'retract' | 'fault' | 'end' | 'exit' }>;

/** What is known of one test file. */
interface Progress {
  /** By name, which several tests may share. */
  outcomes: Map<string, Outcome[]>;
  running?: Pick<Outcome, 'file' | 'names'>;
  faults: Fault[];
  hasEnded?: true;
}

const DIED: Thrown = { message: 'the process exited during this test', stack: '' };

export function collectResults(events: readonly Event[], folders: Folders, ended: 'finished' | 'timeout'): Results {
  const files = new Map<string | undefined, Progress>();
  for (const event of events) {
    if (!isAboutFile(event)) continue;
    const file = event.file ? resolve(event.file) : undefined;
    const progress = files.get(file) ?? { outcomes: new Map(), faults: [] };
    files.set(file, progress);
    advance(progress, event, folders);
  }
  for (const progress of files.values()) {
    const status = ended === 'timeout' ? 'running' : 'failed';
    if (progress.running) add(progress, { ...progress.running, status, error: status === 'failed' ? DIED : undefined });
  }
  return {
    tests: [...files.values()].flatMap(({ outcomes }) =>
      [...outcomes.values()].flatMap((namesakes) => namesakes.map((one, index) => toResult(one, index, folders))),
    ),
    faults: [...files.values()].flatMap(({ faults }) => faults.slice(0, 1)),
  };
}

function isAboutFile(event: Event): event is FileEvent {
  return event.type === 'fault' || 'file' in event;
}

function advance(progress: Progress, event: FileEvent, folders: Folders): void {
  switch (event.type) {
    case 'start':
      progress.running = event;
      break;
    case 'test':
      add(progress, event);
      if (progress.running && nameOfTest(progress.running.names) === nameOfTest(event.names))
        progress.running = undefined;
      break;
    case 'retract':
      progress.outcomes.delete(nameOfTest(event.names));
      break;
    case 'fault':
      progress.faults.push({
        ...faultIn(event.file, folders),
        message: summarize(event.error, folders.root),
        places: placesOf(event.error, folders.root, folders.top),
      });
      break;
    case 'end':
      progress.hasEnded = true;
      progress.running = undefined;
      break;
    case 'exit':
      concludeProcess(progress, event, folders);
      break;
    default:
      event satisfies never;
  }
}

function concludeProcess(progress: Progress, { file, failure }: Event & { type: 'exit' }, folders: Folders): void {
  const outcomes = [...progress.outcomes.values()].flat();
  if (progress.running || outcomes.some(({ status }) => status === 'failed')) return;
  if (failure !== undefined) {
    const { message } = explainLines(folders.top, failure.split('\n'));
    const places = placesOf({ message: '', stack: failure }, folders.root, folders.top);
    progress.faults.push({ ...faultIn(file, folders), message, places });
  } else if (outcomes.length === 0 && !progress.hasEnded && outline(file, readText(file)).tests.length > 0) {
    progress.faults.push({ ...faultIn(file, folders), message: 'the process exited before its tests ran', places: [] });
  } else if (outcomes.length === 0 && progress.faults.length === 0) {
    // A file of bare assertions is one test.
    add(progress, { file, names: [basename(file)], status: 'passed' });
  }
}

function add({ outcomes }: Progress, outcome: Outcome): void {
  const namesakes = outcomes.get(nameOfTest(outcome.names)) ?? [];
  namesakes.push(outcome);
  outcomes.set(nameOfTest(outcome.names), namesakes);
}

function faultIn(file: string | undefined, { root }: Folders): Pick<Fault, 'unit' | 'file'> {
  return file ? { unit: relativePosix(root, file), file: resolve(file) } : { unit: WHOLE_SUITE };
}

function toResult(outcome: Outcome, index: number, { root, top }: Folders): TestResult {
  const { status, error, ms } = outcome;
  const file = resolve(outcome.file);
  const name = outcome.name ?? nameOfTest(outcome.names, index);
  const result = { unit: relativePosix(root, file), name, status, file, ...(ms !== undefined && { ms }) };
  if (status === 'passed') return result;

  const places = error ? placesOf(error, root, top) : [];
  const frames = places.filter((place) => place.file === file).map(({ line }) => line);
  const line = chooseLine(outcome, frames);
  const [deepest] = places;
  const origin = deepest?.file === file && deepest.line === line ? undefined : deepest;
  return { ...result, line, message: error && summarize(error, root), origin };
}

/** A frame in a hook or a helper is no line of the test. Under a compiler, the tool's own line may not be either. */
function chooseLine({ file, names, line }: Outcome, frames: readonly number[]): number | undefined {
  const { tests } = outline(file, readText(file));
  const named = tests.filter(({ name }) => name === names.at(-1));
  const candidates = named.length > 0 ? named : tests;
  const failing = frames.find((frame) => covers(candidates, frame));
  return failing ?? (named.length === 1 ? undefined : line) ?? named[0]?.from ?? frames.at(-1);
}
