import type { SimpleCommand } from '../../commands/syntax.ts';
import type { ProjectView } from '../runner.ts';
import { SHARED_PROCESS } from './protocol.ts';
import type { Tool } from './steps.ts';
import type { TaskGraph } from './task-graph.ts';
import type { TestScript } from './test-script.ts';
import type { Workspace } from './workspace.ts';

/** Where a suite runs. */
export interface Site {
  root: string;
  /** As a person would type it. */
  command: string;
  /** Present if Turborepo or Nx builds something before the tests. */
  taskGraph?: TaskGraph;
  workspace: Workspace;
  view: ProjectView;
}

/** One call of a test tool. */
export interface Project extends Site {
  tool: Tool;
  call: SimpleCommand;
  /** The package's script that is no more than this call. Without one, the call is made as it stands. */
  script?: TestScript;
}

/** Whether `node --test` runs all files in one process. */
export function sharesProcess({ call }: Project): boolean {
  return SHARED_PROCESS.test(call.argv.join(' '));
}
