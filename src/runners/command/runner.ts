import type { Runner } from '../runner.ts';
import { selectAll } from '../shared/whole.ts';
import { command as ecosystem } from './ecosystem.ts';
import { runReporting } from './reporting.ts';

/** The `testCommand` of keepgreen.json. */
export const command: Runner = {
  ...ecosystem,
  sources: /./,
  detect(root, view) {
    const script = view.testCommand(root);
    if (!script) return [];
    return [
      {
        runner: 'command',
        root,
        command: script,
        definition: script,
        select: selectAll,
        run: (_scope, job) => runReporting(script, root, job),
      },
    ];
  },
};
