// ava tells its own reporter of each test through a stream of events, to which we listen too.

import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import type { Thrown } from '../results/events.ts';
import {
  currentPlan,
  describeThrown,
  excuseExitCode,
  giveUp,
  guarded,
  isAskedToEnd,
  isWanted,
  record,
  takePlan,
} from './channel.ts';
import { changeOwnFlags } from './flags.ts';
import { beginTests, recordReads, tracerFlags } from './loads.ts';

interface Api {
  options: { failFast?: boolean; nodeArguments: string[]; match: string[] };
  on(name: 'run', listener: (plan: Emitted<AvaPlan>) => void): void;
  run(this: Api, ...args: unknown[]): Promise<unknown>;
}

/** ava 8 wraps what it emits. */
type Emitted<T> = T & { data?: T };

interface AvaPlan {
  /** The very list that ava then works through. */
  files: string[];
  status: { on(name: 'stateChange', listener: (change: Emitted<Change>) => void): void };
}

interface Change {
  type: string;
  testFile?: string;
  title?: string;
  skip?: boolean;
  todo?: boolean;
  err?: AvaError;
  /** At a timeout or an early exit, the tests that had no result, by their files. */
  pendingTests?: Map<string, Set<string>>;
}

interface AvaError {
  message?: string;
  formattedError?: string;
  formattedCause?: string | null;
  /** `values` before ava 6. */
  formattedDetails?: Detail[];
  values?: Detail[];
}

interface Detail {
  label: string;
  formatted: string;
}

const OUTSIDE_TESTS =
  /^(hook-failed|uncaught-exception|unhandled-rejection|internal-error|shared-worker-error|worker-failed|missing-ava-import|process-exit)$/;

/** `home` is ava's package. Its program loads the same module later than we do. */
export function instrumentAva(home: string): void {
  takePlan();
  changeOwnFlags({ switches: /^(-[uw]|--(watch|update-snapshots))$/, add: [] });
  // Only in CI does it write no new snapshot.
  process.env.CI ||= 'true';
  process.on('exit', () => recordReads());
  import(pathToFileURL(join(home, 'lib', 'api.js')).href).then(guarded(listenToRuns), giveUp);
}

function listenToRuns({ default: { prototype } }: { default: { prototype: Api } }): void {
  const { run } = prototype;
  prototype.run = function (...args) {
    const { stopsEarly, only } = currentPlan();
    this.options.failFast = stopsEarly;
    // Its patterns have no way to quote these signs, which a wildcard matches too.
    if (only && this.options.match.length === 0)
      this.options.match = only.map(({ name }) => name.replace(/^!|\\/g, '*'));
    this.options.nodeArguments.push(...tracerFlags());
    this.on(
      'run',
      guarded((plan) => follow(plan.data ?? plan)),
    );
    return run.apply(this, args);
  };
}

function follow({ files, status }: AvaPlan): void {
  files.splice(0, files.length, ...files.filter(isWanted()));
  beginTests(files.length);
  excuseExitCode();
  if (files.length > 0) record({ type: 'loading' });
  status.on(
    'stateChange',
    guarded((change) => {
      report(change.data ?? change);
      // Those that have started go on to their end.
      if (isAskedToEnd()) files.length = 0;
    }),
  );
}

function report({ type, testFile: file, title = '', skip, todo, err, pendingTests }: Change): void {
  const names = [title];
  if (OUTSIDE_TESTS.test(type))
    record({ type: 'fault', file, error: describe(err ?? { message: type.replaceAll('-', ' ') }) });
  for (const [path, titles] of type === 'timeout' ? (pendingTests ?? []) : []) {
    const error = describe({ message: 'timed out' });
    for (const name of titles) record({ type: 'test', file: path, names: [name], status: 'failed', error });
    if (titles.size === 0) record({ type: 'fault', file: path, error });
  }
  if (!file) return;
  if (type === 'selected-test' && (skip || todo)) record({ type: 'test', file, names, status: 'skipped' });
  if (type === 'test-register-log-reference') record({ type: 'start', file, names });
  if (type === 'test-passed') record({ type: 'test', file, names, status: 'passed' });
  if (type === 'test-failed') record({ type: 'test', file, names, status: 'failed', error: describe(err ?? {}) });
  if (type === 'worker-finished') record({ type: 'end', file });
}

/** An assertion has no message of its own, and its values are drawn as a difference. */
function describe(error: AvaError): Thrown {
  const details = (error.formattedDetails ?? error.values ?? []).map(({ label, formatted }) => `${label} ${formatted}`);
  const parts = [error.message, error.formattedError, ...details, error.formattedCause];
  const message = stripVTControlCharacters(parts.filter(Boolean).join(' ')).replace(/\s+/g, ' ');
  return { ...describeThrown({ ...error, message }), name: undefined };
}
