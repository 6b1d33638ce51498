import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { prune } from '../../src/history/pruning.ts';
import { History } from '../../src/history/records.ts';
import { openContext } from '../../src/sessions/context.ts';
import { digest } from '../../src/system/digest.ts';
import { edit, gatedProject } from '../support/gated.ts';
import { scripted } from '../support/samples.ts';

const DAY = 86_400_000;

test('pruning drops old changes and their content, and spares the recent shelf', async () => {
  const project = gatedProject(scripted);
  const shelved = await project.gate.apply(edit('a.txt', 'one', 'BAD'));
  await project.gate.apply({ path: 'b.txt', content: 'passing through' });
  await project.gate.apply({ path: 'b.txt', content: 'here to stay' });
  const { home, here, blobs, session } = openContext({ cwd: project.root, env: project.env });
  const history = new History(here.store);
  const [latest] = history.recent();
  for (let n = 1; n <= 200; n++)
    history.save({ ...latest, at: latest.at + n, files: [], verdict: { ...latest.verdict, id: `${n}` } });
  session.end();

  prune(home, Date.now() + DAY);
  expect([...history.recent()]).toHaveLength(201);
  expect(blobs.find(digest('passing through'))).toBeUndefined();
  expect((await project.gate.resume(shelved.id)).outcome).toBe('held');
  await project.gate.abort();
  expect((await project.exec('rm b.txt; echo BAD > a.txt')).outcome).toBe('reverted');
  expect(project.read('b.txt')).toBe('here to stay');
});

const MB = 1024 ** 2;
const big = (version) => `version ${version}\n${'x'.repeat(30 * MB)}\n`;
const bump = (version) => edit('big.dat', `version ${version - 1}`, `version ${version}`);
const stateSize = ({ env: { KEEPGREEN_HOME: dir } }) =>
  readdirSync(dir, { recursive: true }).reduce((sum, name) => sum + statSync(join(dir, name)).size, 0);

test('the state stays within its budget, and undo and the stop gate work on what is left', async () => {
  const project = gatedProject({ ...scripted, 'big.dat': big(0) });
  const agent = project.as('s1');
  for (let version = 1; version <= 6; version++) await agent.apply(bump(version));
  expect(stateSize(project)).toBeLessThan((30 + 64) * MB);

  project.write('a.txt', 'BAD, by a person');
  expect(JSON.stringify(await project.hook('Stop'))).not.toMatch(/block|dropped/);
  await agent.undo();
  expect(project.read('big.dat').slice(0, 9)).toBe('version 5');
  expect((await agent.undo()).outcome).toBe('rejected');
});

test('the stop gate says so when the old bytes that it needs were dropped', async () => {
  const project = gatedProject({ ...scripted, 'big.dat': big(0) });
  for (let version = 1; version <= 4; version++) await project.as('s1').apply(bump(version));
  project.write('big.dat', `${big(4)}added by a person\n`);
  expect((await project.hook('Stop')).systemMessage).toContain('was dropped to keep the state small');
});

test('the shelf and an open hold keep their bytes over the budget', async () => {
  const project = gatedProject({ ...scripted, 'big.dat': big(0) });
  const shelved = await project.gate.apply([edit('a.txt', 'one', 'BAD'), { path: 'new.dat', content: big('new') }]);
  await project.gate.hold();
  for (let version = 1; version <= 4; version++) await project.gate.apply(bump(version));
  await project.gate.abort();
  expect(project.read('big.dat').slice(0, 9)).toBe('version 0');
  await project.gate.resume(shelved.id);
  expect(project.read('new.dat').slice(0, 11)).toBe('version new');
});

test('logs count towards the budget, and the oldest go first', async () => {
  const project = gatedProject(scripted);
  await project.gate.apply(edit('a.txt', 'one', '1'));
  const { home, here } = openContext({ cwd: project.root, env: project.env });
  const history = new History(here.store);
  const [first] = history.recent();
  for (let n = 1; n <= 10; n++)
    history.save({ ...first, at: first.at + n, verdict: { ...first.verdict, id: `${n}` } }, 'x'.repeat(20 * MB));
  prune(home, Date.now());
  expect([...history.recent()].map(({ verdict }) => verdict.id)).toEqual(['10', '9', '8']);
});

test('the files of a worktree that was removed are dropped', async () => {
  const project = gatedProject(scripted, { git: true });
  project.shell('git worktree add -q ../task && echo "only here" > ../task/big.bin');
  await project.cli(['exec', '--cwd', '../task', '--', 'touch', 'new.txt']);
  const { home, blobs } = openContext({ cwd: project.root, env: project.env });
  const isKept = () => {
    prune(home, Date.now() + DAY);
    return blobs.find(digest('only here\n')) !== undefined;
  };
  expect(isKept()).toBe(true);
  project.shell('git worktree remove --force ../task');
  expect(isKept()).toBe(false);
});
