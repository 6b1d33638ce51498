// What the gate asks of a type checker or linter. Every path here is absolute, and every word is shell text.

import type { CheckKind, Diagnostic } from '../model/checks.ts';
import type { ProjectView } from '../runners/runner.ts';
import type { Environment } from '../system/process.ts';

export interface Checker {
  /** The tool, as people call it. */
  name: string;
  kind: CheckKind;
  /** Matches the names of its programs. */
  programs: RegExp;
  /** Matches the paths of the code that it reads. */
  sources: RegExp;
  settings?: SettingsFiles;
  /** A linter that compiles the code, and so notices a changed signature in another project as a type checker does. */
  compiles?: boolean;
  /** It needs the project's Python environment. */
  isPython?: boolean;
  /** `args` without what rewrites files, watches or picks a format. Nothing for a call that checks nothing. */
  accept(args: readonly string[]): string[] | undefined;
  /** The words of its usual call, if the settings in `dir` show that the project uses it. Starts nothing. */
  fromSettings?(dir: string, view: ProjectView): string[] | undefined;
  /** Stands in for arguments that only make or CI can work out, where no settings would show the tool. */
  usualArgs?: string[];
  /** Whether this call cannot help writing files, and so has to run in a copy of the project. */
  writesFiles?(check: Check, view: ProjectView): boolean;
  /** The words that are started in place of the check's `program`. */
  launch?(check: Check): string[];
  /** The command that mends all that it finds, from the check's folder. */
  mend?(check: Check): string | undefined;
  /** Matches the command lines of the servers that it may leave running. */
  spares?: RegExp;
  run(check: Check, job: CheckJob): Promise<Report>;
}

export interface SettingsFiles {
  /** Matches their names. */
  names: RegExp;
  /** Matches the dotted keys that say how strict the tool is. */
  keys: RegExp;
}

/** One call of a checker in one folder. */
export interface Check {
  checker: Checker;
  /** Its name in messages, such as `vue-tsc`. */
  tool: string;
  dir: string;
  /** Variables, wrappers and the program itself. */
  program: string[];
  args: string[];
  /** Its arguments are the tool's usual ones, and not the project's. */
  isGuess?: boolean;
}

export interface CheckJob {
  /** The check's folder, in the project or in a copy of it. */
  dir: string;
  /** A folder outside the project that this check keeps between runs. A copy has its own. */
  cache: string;
  /** Runs the check's program with these arguments. */
  call(args: readonly string[], env?: Environment): Promise<Output>;
}

export interface Output {
  code: number;
  stdout: string;
  stderr: string;
}

export interface Report {
  diagnostics: Diagnostic[];
  /** Those that the project's own list of old errors hides. */
  listed?: Diagnostic[];
  /** For a call that failed: the line of its output that says most. */
  failure?: string;
  /** An error, such as one of syntax, kept it from looking at the rest. */
  isPartial?: boolean;
}

/** As a person would type it. */
export function commandOf({ program, args }: Check): string {
  return [...program, ...args].join(' ');
}

export function checkKey(check: Check): string {
  return `${check.dir}\0${commandOf(check)}`;
}
