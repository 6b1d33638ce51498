// What the gate costs by itself.

import { join } from 'node:path';
import { generatePytest, generateTree } from '../generated.ts';
import { layOut, setTestsAside } from '../projects.ts';
import type { Rig } from '../rig.ts';
import type { Options } from '../row.ts';
import { race, sum } from '../sampling.ts';
import { atMost, type Line } from '../table.ts';

const SAMPLES = 40;
const NODE = '`node -e 0`';

export function readOnly(rig: Rig, options: Options): Line[] {
  layOut(rig, options, generatePytest);
  const call = { tool_name: 'Bash', tool_use_id: 'read', tool_input: { command: 'git log --oneline | head -5' } };
  const { node, ...events } = race(
    {
      node: () => startNode(rig),
      PreToolUse: () => rig.hook('PreToolUse', call),
      PostToolUse: () => rig.hook('PostToolUse', { ...call, tool_response: { stdout: 'Start', stderr: '' } }),
      PostToolBatch: () => rig.hook('PostToolBatch', {}),
    },
    options.samples ?? SAMPLES,
  );
  return Object.entries(events).map(([event, gate]) =>
    atMost({ what: `hook on a read-only command, ${event}`, gate, against: [NODE, node], target: 1.3 }),
  );
}

export function edit(rig: Rig, options: Options): Line[] {
  const leaf = layOut(rig, options, generatePytest);
  setTestsAside(rig);
  const call = { tool_name: 'Edit', tool_use_id: 'edit', tool_input: { file_path: join(rig.root, leaf.path) } };
  const { node, apply, hooks } = race(
    {
      node: () => startNode(rig),
      apply: () => rig.keep(['apply'], leaf.nextChange()),
      hooks() {
        rig.hook('PreToolUse', call);
        leaf.editByHand();
        rig.hook('PostToolUse', call);
        if (!/OK|KEPT/.test(rig.hook('PostToolBatch', {}))) throw new Error('the hooks did not keep the edit');
      },
    },
    options.samples ?? SAMPLES,
  );
  return [
    atMost({ what: 'an edit by `apply`, tests aside', gate: apply, against: [NODE, node], target: 2 }),
    atMost({ what: "the same by Claude Code's three hook events, together", gate: hooks, against: [NODE, node] }),
  ];
}

export function shell(rig: Rig, options: Options): Line[] {
  const leaf = layOut(rig, options, generateTree);
  setTestsAside(rig);
  const files = rig.run(['git', 'ls-files']).split('\n').length - 1;
  const { node, status, gate } = race(
    {
      node: () => startNode(rig),
      status: () => rig.run(['git', 'status']),
      gate: () => rig.keep(['exec', '--', 'sh', '-c', 'echo >> "$0"', leaf.path]),
    },
    options.samples ?? SAMPLES / 2,
  );
  const what = `a shell edit among ${files.toLocaleString('en')} files, tests aside`;
  return [atMost({ what, gate, against: [`twice \`git status\` plus ${NODE}`, sum(status, status, node)], target: 1 })];
}

function startNode(rig: Rig): void {
  rig.run([process.execPath, '-e', '0']);
}
