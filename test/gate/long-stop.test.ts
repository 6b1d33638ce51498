import { expect, test } from 'vitest';
import { stopUntilDismissed } from '../../src/gate/operations/late-stop.ts';
import { CALL_LIMIT_MS, openContext } from '../../src/sessions/context.ts';
import { gatedProject } from '../support/gated.ts';

/** Its stop has already taken all the time of an ordinary call, and its suite then waits for `go`. */
async function longStop() {
  const project = gatedProject({
    'keepgreen.json': '{ "testCommand": "sh check.sh" }',
    'check.sh': 'test -f ../stopping || exit 0\ntouch ../started\nuntil test -f ../go; do sleep 0.1; done\n',
  });
  await project.as('one').apply({ path: 'new.txt', content: 'new' });
  project.write('other.txt', 'saved by the person');
  project.write(project.outside('stopping'), '');
  const began = Date.now() - CALL_LIMIT_MS;
  const context = openContext({ cwd: project.root, env: project.env, sessionId: 'one', began });
  const stopping = stopUntilDismissed(context, { again: false });
  await expect.poll(() => project.exists('../started'), { timeout: 60_000 }).toBe(true);
  return { project, stopping };
}

test('a stop that nobody waits for goes on past the limit of a call', async () => {
  const { project, stopping } = await longStop();
  project.write(project.outside('go'), '');
  expect(await stopping).toMatchObject({ outcome: 'stopped', isRoutine: true });
});

test('it then gives way to another agent, and says so', async () => {
  const { project, stopping } = await longStop();
  project.shell('rm ../stopping');
  expect((await project.as('two').apply({ path: 'two.txt', content: 'two' })).outcome).toBe('kept');
  expect((await stopping).forPerson).toMatch(/was not checked, since its tests gave way/);
});
