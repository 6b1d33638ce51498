import { randomUUID } from 'node:crypto';
import { basename, resolve } from 'node:path';
import { Reader } from '../report/reader.ts';
import type { WarmProcesses } from '../runners/shared/warm-process.ts';
import { withCapitalNames } from '../system/environment.ts';
import { ifAllowed } from '../system/errors.ts';
import { once } from '../system/once.ts';
import type { Environment } from '../system/process.ts';
import type { SandboxPolicy } from '../system/sandbox/policy.ts';
import { stateFolder } from '../system/state-folder.ts';
import { findWorkspaceRoot, locate } from '../workspace/root.ts';
import { DEFAULT_SETTINGS, InvalidSettings, type Mode, SETTINGS_FILE, type Settings } from '../workspace/settings.ts';
import { Blobs } from '../workspace/state/blobs.ts';
import { migrate } from '../workspace/state/migration.ts';
import { pinnedEntries } from '../workspace/state/pins.ts';
import { Store } from '../workspace/state/store.ts';
import { WorkspaceView } from '../workspace/view.ts';
import { openWorkspace, type Workspace } from '../workspace/workspace.ts';
import { isRunning, OpenCalls } from './open-calls.ts';
import { Session } from './session.ts';

/** Harnesses end a hook after 600 s, and its verdict with it. The rest is for restoring and recording under load. */
export const CALL_LIMIT_MS = 500_000;
/** The same for a `longCall`. The hook of a late stop gets an hour. */
const LONG_CALL_LIMIT_MS = 3_500_000;

/** Who calls the gate, and from where. Nothing below reads this process's own folder or environment. */
export interface Caller {
  cwd: string;
  env: Environment;
  /** The name of the harness that calls, by which `doctor` tells that it does. */
  harness?: string;
  /** Names the agent. Holds, todos and the stop gate are its own. */
  sessionId?: string;
  /** How the agent gets a change back by its ref. The default is `shell`. */
  callsBy?: 'shell' | 'tool' | 'nothing';
  /** A model sends its edits one at a time, through a harness. */
  isStepwise?: boolean;
  /** For a per-user install: tests run only in workspaces that the user has trusted. */
  trustedOnly?: boolean;
  /** The id of the change that this request makes. Sending it again under the same id makes it once. */
  changeId?: string;
  /** The request was sent before, to a daemon that was lost. */
  isResent?: boolean;
  /** Its answer is put by for the next, so it takes nothing from the inbox. */
  isAnsweredLater?: boolean;
  /** When it was first sent. */
  began?: number;
  /** Takes what is to be done if the answer does not reach the agent. */
  ifAnswerIsLost?: (remind: () => void) => void;
  /** Present in the daemon, which keeps runners warm and watches large trees. */
  warmProcesses?: WarmProcesses;
  /** Gives the rules of the agent's shell, if that is sandboxed. It reads files, so it is asked only before a run. */
  sandbox?: () => SandboxPolicy | undefined;
  /** Present in a background worker, and in a stop that nobody waits for. It fires when that has to give way. */
  endSignal?: AbortSignal;
}

export interface Context extends Caller {
  changeId: string;
  /** When the request came in. */
  began: number;
  home: Store;
  blobs: Blobs;
  calls: OpenCalls;
  /** The workspace of `cwd`. */
  here: Workspace;
  session: Session;
  /** Given for a call that nobody waits for. `verify` runs in CI or the like, where a suite may take as long as it needs. */
  longCall?: 'late-stop' | 'verify';
}

export function openContext(caller: Caller): Context {
  const cwd = locate(resolve(caller.cwd));
  const env = withCapitalNames(caller.env);
  const home = new Store(locate(stateFolder(env)));
  const here = openWorkspace(home, findWorkspaceRoot(cwd) ?? cwd);
  // If the state cannot be written, the verdict says so.
  ifAllowed(() => migrate(home, here.root));
  const calls = new OpenCalls(home);
  // A command pasted into the agent's shell carries no session, but the hook saw whose shell it is.
  const sessionId = caller.sessionId ?? (env.KEEPGREEN_SESSION || calls.keepgreenCaller(here.root));
  const session = sessionId === undefined ? Session.anonymous(home, here.root) : new Session(home, sessionId);
  return {
    ...caller,
    cwd,
    env,
    sessionId,
    changeId: caller.changeId ?? randomUUID(),
    began: caller.began ?? Date.now(),
    sandbox: caller.sandbox && once(caller.sandbox),
    home,
    blobs: new Blobs(home),
    calls,
    here,
    session,
  };
}

export function modeOf({ isStepwise }: Caller, { mode }: Settings): Mode {
  return mode ?? (isStepwise ? 'steps' : 'revert');
}

export function actingFor(context: Context, sessionId: string): Context {
  return { ...context, session: new Session(context.home, sessionId) };
}

/** When the last test run of a call must be over, however many it takes to prove something. */
export function deadlineOf({ began, longCall }: Context): number {
  return began + (longCall ? LONG_CALL_LIMIT_MS : CALL_LIMIT_MS);
}

/** The settings in force in `dir`. Invalid ones read as the defaults here; a verdict reports them. */
export function settingsIn({ env, blobs, calls }: Context, workspace: Workspace, dir: string): Settings {
  // What a call of this very step has done to the settings is not pinned yet.
  const unjudged = calls
    .all()
    .filter((call) => call.ended !== undefined || isRunning(call))
    .flatMap(({ files }) => files)
    .filter(({ path }) => basename(path) === SETTINGS_FILE);
  const befores = unjudged.toReversed().map(({ path, before }) => [path, before] as const);
  try {
    const overlay = new Map([...befores, ...pinnedEntries(workspace, blobs, unjudged)]);
    return new WorkspaceView(workspace, env, blobs, overlay).settings(dir);
  } catch (error) {
    if (error instanceof InvalidSettings) return DEFAULT_SETTINGS;
    throw error;
  }
}

export function readerOf(
  context: Context,
  settings: Settings = settingsIn(context, context.here, context.cwd),
): Reader {
  const callsBy = settings.fetchByIdSupported ? (context.callsBy ?? 'shell') : 'nothing';
  return new Reader({ cwd: context.cwd, root: context.here.root, env: context.env, callsBy });
}
