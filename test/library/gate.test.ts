import { expect, test } from 'vitest';
import * as library from '../../src/index.ts';
import { edit, gatedProject } from '../support/gated.ts';
import { scripted } from '../support/samples.ts';

const todos = [{ content: 'Fix it', status: 'pending', activeForm: 'Fixing it' }];

test('the library exports two functions', () => {
  expect(Object.keys(library).sort()).toEqual(['claudeAgentHooks', 'createGate']);
});

test('a refused list says why, and leaves the old one', async () => {
  const { gate } = gatedProject(scripted);
  expect(await gate.todoWrite({ todos })).toEqual({ accepted: true, text: 'OK: 1 of 1 open.' });
  expect(await gate.todoWrite({ todos: [{}] })).toEqual({ accepted: false, text: expect.stringContaining('Item 1') });
  expect(await gate.todoRead()).toEqual({ todos });
});

test("end forgets one agent's hold and todos, and its refs still fetch", async () => {
  const project = gatedProject(scripted);
  const [one, two] = [project.as('one'), project.as('two')];
  const { id } = await one.apply(edit('a.txt', 'two', 'BAD'));
  await one.hold();
  for (const gate of [one, two]) await gate.todoWrite({ todos });
  expect(await one.context()).toMatch(/Hold open[\s\S]*Fix it/);

  await one.end();
  expect(await one.context()).not.toMatch(/Hold open|Fix it/);
  expect(await two.todoRead()).toEqual({ todos });
  expect(await one.show(id)).toMatchObject({ id, pages: 1, text: expect.stringContaining('+BAD') });
});

test('a wrong ref is an answer, and not an exception', async () => {
  expect(await gatedProject(scripted).gate.show('nothing')).toMatchObject({ outcome: 'rejected', pages: 0 });
});
