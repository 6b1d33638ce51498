import { expect, test } from 'vitest';
import { openContext } from '../../src/sessions/context.ts';
import { isTrusted } from '../../src/workspace/workspace.ts';
import { edit, gatedProject } from '../support/gated.ts';
import { scripted } from '../support/samples.ts';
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

test('a worktree is trusted with its repository, unless that is revoked there, and a folder that only claims to be one is not', async () => {
  const project = gatedProject(scripted, { git: true });
  const trusts = (cwd) => isTrusted(openContext({ cwd: project.path(cwd), env: project.env }).here);
  project.shell('git worktree add -q ../task && mkdir ../other && cp ../task/.git ../other');
  expect(trusts('../task')).toBe(false);
  await project.cli(['trust']);
  expect([trusts('../task'), trusts('../other')]).toEqual([true, false]);
  await project.cli(['trust', '--revoke', '--cwd', '../task']);
  expect([trusts('.'), trusts('../task')]).toEqual([true, false]);
});
