import { expect, test } from 'vitest';
import { edit } from '../support/gated.ts';
import { newcomer } from './newcomer.ts';

test("trust accepts an agent's change to keepgreen.json, which doctor points out", async () => {
  const project = newcomer();
  await project.gate.apply({ path: 'keepgreen.json', content: '{"testCommand": "sh check.sh", "mode": "report"}' });
  expect((await project.gate.apply(edit('a.txt', 'one', 'BAD'))).outcome).toBe('reverted');
  expect((await project.run('doctor')).text).toContain('an agent changed keepgreen.json');
  expect((await project.run('trust')).text).toContain("Accepted the agent's change to keepgreen.json");
  expect((await project.gate.apply(edit('a.txt', 'two', 'BAD'))).outcome).toBe('flagged');
});

test('trust --revoke takes the trust away', async () => {
  const project = newcomer();
  await project.run('init --yes --user --harness claude-code');
  await project.run('trust');
  expect((await project.run('doctor')).text).not.toContain('not trusted');
  await project.run('trust --revoke');
  expect((await project.run('doctor')).text).toContain('not trusted');
});

test.each(['trust', 'init --yes', 'uninstall --yes'])("%s is refused in an agent's shell", async (line) => {
  const project = newcomer();
  const call = { tool_name: 'Bash', tool_use_id: 't1', tool_input: { command: `keepgreen ${line}` } };
  const refusal = { code: 2, text: expect.stringContaining('only the user may run') };
  await project.hook('PreToolUse', call);
  expect(await project.run(line)).toEqual(refusal);
  expect(await project.run(`${line} --cwd ${newcomer().root}`)).toEqual(refusal);
  await project.hook('PostToolUse', call);
  expect((await project.run('trust')).code).toBe(0);
});
