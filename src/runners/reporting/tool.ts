// A tool that we cannot look into, and that writes a report of its tests when it ends.

import { relativePosix } from '../../system/paths.ts';
import type { Job, ProjectView, Run, Unit } from '../runner.ts';

export interface ReportingTool {
  root: string;
  view: ProjectView;
  /** As a person would type it. */
  command: string;
  /** Matches the files on which every run rests. */
  configuration: RegExp;
  /** The unit that a test file's name shows it to be. Undefined for other files. */
  unitOf(path: string): Unit | undefined;
  start(choice: Choice, job: Job): Promise<Run>;
}

export interface Choice {
  /** Absent for all that the project's command runs. A tool that cannot choose may run more. */
  only?: Unit[];
  /** Units that do not load, or that `excludeTests` names. */
  without: Unit[];
}

/** For a tool whose units are its test files. `pattern` matches their paths from `root`. */
export function unitOfFile(root: string, pattern: RegExp): ReportingTool['unitOf'] {
  return (path) => {
    const unit = relativePosix(root, path);
    return pattern.test(unit) && !unit.startsWith('../') ? unit : undefined;
  };
}
