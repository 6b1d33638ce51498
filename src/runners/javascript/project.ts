import type { ProjectView } from '../runner.ts';
import type { TaskGraph } from './task-graph.ts';
import type { TestScript } from './test-script.ts';
import type { Workspace } from './workspace.ts';

/** All that detection found out about one suite. */
export interface Project {
  /** The folder of the package whose script runs. */
  root: string;
  script: TestScript;
  /** As a person would type it. */
  command: string;
  /** Present if Turborepo or Nx builds something before the tests. */
  taskGraph?: TaskGraph;
  workspace: Workspace;
  view: ProjectView;
}
