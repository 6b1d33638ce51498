// What `hook`, `init`, `uninstall` and `doctor` ask of a harness.

import type { Caller } from '../sessions/context.ts';
import type { Environment } from '../system/process.ts';
import type { SandboxPolicy } from '../system/sandbox/policy.ts';

export interface Harness {
  /** As `hook` and `--harness` take it. */
  name: string;
  title: string;
  /** The harness's own command. */
  program: string;
  /** Its folder of settings in a project. */
  projectFolder: string;
  userFolder(env: Environment): string;
  /** Answers one hook event with what to print as JSON, if anything. Absent if the harness loads the gate itself. */
  answer?(event: unknown, caller: Caller, stopPart?: StopPart): Promise<object | undefined>;
  /** What makes the harness call keepgreen, in its settings folder `folder`. */
  splice(scope: Scope, folder: string): Splice;
  /** Files that are added and removed with that one. */
  furtherSplices?(scope: Scope, folder: string): Splice[];
  /** Present if its settings can name a command whose output it shows all the time. */
  statusLine?: StatusLine;
  /** Whether the harness loads keepgreen by itself, as a plugin or package that the user installed. */
  hasPlugin?(userFolder: string): boolean;
  /** What to change in this settings file, if it keeps the harness from calling keepgreen. */
  hindrance?(file: string, role: { holdsWiring: boolean }): string | undefined;
  /** The rules of its agent's shell in the project at `root`, if its settings ask for a sandbox. */
  sandboxIn?(root: string, env: Environment): SandboxPolicy | undefined;
  /** Present if it skips the wiring of a project that the user has not trusted in it. We never write that trust. */
  trust?: Trust;
  /** Whether, in a worktree, it loads the `personal` wiring of the main checkout. */
  sharesWiringWithWorktrees?: boolean;
  /** A harness whose wiring in a project this one runs too. */
  alsoRunsWiringOf?: Harness;
}

/** Which of the two hooks of a stop this is: the one that the person waits for, or the one that may wake the agent. */
export type StopPart = 'wait' | 'wake';

export interface StatusLine {
  splice(scope: 'user' | 'personal', folder: string): Splice;
  /** Whether any of the settings that hold in the project at `root` has a status line that is not ours. */
  isTaken(root: string, env: Environment): boolean;
}

export interface Trust {
  /** What the user must do, in words that follow "until you". */
  advice: string;
  /** Absent if we cannot tell. */
  isLacking?(question: TrustQuestion): boolean;
}

export interface TrustQuestion {
  root: string;
  userFolder: string;
  env: Environment;
  /** Whether the harness has ever called keepgreen in this project. */
  hasCalled: boolean;
}

/**
 * `user` is every project, with tests only in trusted ones. `personal` is one project, by this machine's paths.
 * `shared` is one project that depends on keepgreen, by paths that can be committed.
 */
export type Scope = 'user' | 'personal' | 'shared';

/** Our part of a file that is the user's. A missing file reads as empty. All of these throw if the text is broken. */
export interface Splice {
  path: string;
  /** What is added, for a person. It also tells the splices of one file apart. */
  summary: string;
  /** What the harness will ask of the person once it is there. */
  notice?: string;
  stateIn(text: string): SpliceState;
  /** Whether our part, in whatever form, starts the keepgreen that the project depends on. */
  callsDependency(text: string): boolean;
  addTo(text: string): string;
  /** `original` is the file before our part went in. It tells what we made from what was there. */
  removeFrom(text: string, original: string): string;
}

/**
 * `current` is as this installation would write it.
 * `by-hand` is as the example in the docs, which finds keepgreen by its name. `stale` is ours in any other form.
 */
export type SpliceState = 'absent' | 'current' | 'by-hand' | 'stale';

/** Where a project that depends on keepgreen has it. */
export const DEPENDENCY = 'node_modules/keepgreen';
