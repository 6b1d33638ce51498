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
