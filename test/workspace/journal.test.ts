import { expect, test } from 'vitest';
import { openContext } from '../../src/sessions/context.ts';
import { readEntry } from '../../src/workspace/entry.ts';
import { Journal, journalledFiles } from '../../src/workspace/writing/journal.ts';
import { gatedProject } from '../support/gated.ts';

test("a shelved change that is written beside a step, and taken off again, leaves the step's entry whole", async () => {
  const project = gatedProject({ 'a.txt': 'a', 'b.txt': 'b' });
  const { home, here, blobs } = openContext({ cwd: project.root, env: project.env });
  const writing = (name, text) => {
    const before = readEntry(blobs, project.path(name));
    return [{ path: project.path(name), before, after: { ...before, hash: blobs.put(text) } }];
  };
  const noted = () => journalledFiles(home, 'step').map(({ path }) => path);
  const work = (journal) => {
    journal.write(writing('a.txt', 'step'));
    journal.write(writing('b.txt', 'shelved'));
    expect(noted()).toEqual([project.path('a.txt'), project.path('b.txt')]);
    journal.write(writing('b.txt', 'b'));
    expect(noted()).toEqual([project.path('a.txt')]);
  };
  await Journal.open([here.store], blobs, { change: 'step' }, { onInterrupted() {}, work });
});
