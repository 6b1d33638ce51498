import type { ProjectView } from '../runner.ts';
import type { TestScript } from './test-script.ts';
import type { Workspace } from './workspace.ts';

/** All that detection found out about one suite. */
export interface Project {
  /** The folder of the package whose script runs. */
  root: string;
  script: TestScript;
  workspace: Workspace;
  view: ProjectView;
}
