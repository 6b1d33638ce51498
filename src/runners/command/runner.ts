import type { ProjectView, Runner, Suite } from '../runner.ts';
import { selectAll } from '../shared/whole.ts';
import { command as ecosystem } from './ecosystem.ts';
import { runReporting } from './reporting.ts';

/** The `testCommand` of keepgreen.json, where it is no call of a tool that we know. */
export const command: Runner = {
  ...ecosystem,
  sources: /./,
  detect: (root: string, view: ProjectView) => view.testCommands(root).map(({ script }) => commandSuite(script, root)),
};

export function commandSuite(script: string, root: string): Suite {
  return {
    runner: 'command',
    root,
    command: script,
    definition: script,
    select: selectAll,
    run: (_scope, job) => runReporting(script, root, job),
  };
}
