import { expect, test } from 'vitest';
import { gatedProject, IN_STEPS } from '../support/gated.ts';
import { samples } from '../support/samples.ts';

const { node } = samples;

test("the failures of the agent's own run are told apart as old, or from its change", async () => {
  const project = gatedProject({ ...node.files, ...node.oldFailure, ...IN_STEPS });
  await project.gate.check();
  const { id } = await project.as('s1').apply(node.redTest);
  const call = { tool_name: 'Bash', tool_use_id: '1', tool_input: { command: 'npm test 2>&1 | grep ok' } };
  await project.hook('PreToolUse', call);
  await project.hook('PostToolUse', { ...call, tool_response: { stdout: project.shell(call.tool_input.command) } });
  expect((await project.hook('PostToolBatch')).hookSpecificOutput.additionalContext.split('\n').sort()).toEqual([
    'Failed before your changes: ancient_belief.',
    `From your change ${id.slice(0, 8)}: cube_of_two.`,
  ]);
});
