import { shellScript } from '../../system/process.ts';
import type { Runner } from '../runner.ts';
import { runWhole, selectAll } from './whole.ts';

/** The `testCommand` of keepgreen.json. */
export const command: Runner = {
  name: 'command',
  sources: /./,
  detect(root, site) {
    const script = site.testCommand(root);
    if (!script) return [];
    return [
      {
        runner: 'command',
        root,
        command: script,
        definition: script,
        select: selectAll,
        run: (_scope, job) => runWhole({ name: script, cwd: root, ...shellScript(script) }, job),
      },
    ];
  },
};
