import fc from 'fast-check';
import { expect, test } from 'vitest';
import { edit, gatedProject } from '../support/gated.ts';
import { scripted } from '../support/samples.ts';

const bad = edit('a.txt', 'one', 'BAD');

test('a rename across ten files, one call at a time, costs one extra call', async () => {
  const names = Array.from({ length: 10 }, (_, n) => `f${n}.src`);
  const project = gatedProject({
    ...scripted,
    ...Object.fromEntries(names.map((name) => [name, 'old\n'])),
    'check.sh': 'test "$(cat *.src | sort -u | wc -l)" -eq 1\n',
  });
  const outcomes = [];
  for (const name of names) {
    const { outcome, text } = await project.gate.apply(edit(name, 'old', 'new'));
    if (outcome === 'reverted') project.shell(text.split('? ').at(-1));
    outcomes.push(outcome);
  }
  expect(outcomes).toEqual(['reverted', ...Array(8).fill('held'), 'kept']);
  expect(project.shell('cat *.src')).toBe('new\n'.repeat(10));
});

test('a shelved change is mentioned once, unless a later edit replaced it', async () => {
  const { gate } = gatedProject(scripted);
  const { id } = await gate.apply(bad);
  expect((await gate.apply(edit('b.txt', 'four', '4'))).text).toContain(`resume ${id.slice(0, 8)}`);
  expect((await gate.apply(edit('b.txt', '4', 'IV'))).text).not.toContain('resume');
  await gate.apply(edit('a.txt', 'two', 'BAD'));
  expect((await gate.apply(edit('a.txt', 'two', '2'))).text).not.toContain('resume');
});

test("resume, undo and abort keep a person's edits, and refuse where they are in the way", async () => {
  const project = gatedProject(scripted);
  await project.gate.apply(bad);
  project.replace('a.txt', 'three', 'THREE');
  await project.gate.resume();
  expect(project.read('a.txt')).toBe('BAD\ntwo\nTHREE\n');
  project.replace('a.txt', 'THREE', '3');
  await project.gate.abort();
  expect(project.read('a.txt')).toBe('one\ntwo\n3\n');
  await project.gate.apply(edit('a.txt', 'one', '1'));
  project.replace('a.txt', '1', 'uno');
  expect((await project.gate.undo()).outcome).toBe('rejected');
  expect(project.read('a.txt')).toBe('uno\ntwo\n3\n');
});

test("one agent's hold is not another's, and nothing is reverted while it is red", async () => {
  const project = gatedProject(scripted);
  const [first, second] = [project.as('first'), project.as('second')];
  await first.hold();
  expect((await second.apply(edit('b.txt', 'four', 'BAD'))).outcome).toBe('reverted');
  await second.apply(edit('b.txt', 'four', '4'));
  expect((await first.apply(bad)).outcome).toBe('held');
  expect((await second.abort()).outcome).toBe('rejected');
  expect((await second.apply(edit('b.txt', '4', 'IV'))).text).toMatch(/^KEPT: the suite was red before/);
  await first.abort();
  expect([project.read('a.txt'), project.read('b.txt')]).toEqual([scripted['a.txt'], 'IV\n']);
});

test('a pasted abort takes back the hold that it names, and a bare one does not guess', async () => {
  const project = gatedProject(scripted);
  const { text } = await project.as('first').hold();
  await project.as('first').apply(edit('a.txt', 'one', '1'));
  await project.as('second').hold();
  await project.as('second').apply(edit('b.txt', 'four', '4'));
  expect((await project.gate.abort()).text).toContain('2 holds are open');
  project.shell(text.split(': ').at(-1));
  expect([project.read('a.txt'), project.read('b.txt')]).toEqual([scripted['a.txt'], '4\n']);
});

test('an undo by ref leaves later changes, and an unknown ref is rejected', async () => {
  const { gate, read } = gatedProject(scripted);
  const { id } = await gate.apply(edit('a.txt', 'one', '1'));
  await gate.apply(edit('b.txt', 'four', '4'));
  expect((await gate.undo('00000000')).outcome).toBe('rejected');
  await gate.undo(id);
  expect([read('a.txt'), read('b.txt')]).toEqual([scripted['a.txt'], '4\n']);
});

test('an undo that leaves the suite red is caught at the next stop', async () => {
  const { gate } = gatedProject({ ...scripted, 'a.txt': 'BAD' });
  await gate.apply(edit('a.txt', 'BAD', 'mended'));
  await gate.stop();
  await gate.undo();
  expect((await gate.stop()).outcome).toBe('sent-back');
});

test('the stop gate sends a red hold back once, naming the change, and then tells the person', async () => {
  const { gate } = gatedProject(scripted);
  await gate.hold();
  const { id } = await gate.apply(bad);
  expect(await gate.stop()).toEqual({ outcome: 'sent-back', forAgent: expect.stringContaining(id.slice(0, 8)) });
  expect(await gate.stop()).toEqual({ outcome: 'stopped', forPerson: expect.stringContaining('a file is bad') });
  expect(await gate.stop()).toEqual({ outcome: 'stopped' });
});

test('the stop gate does not blame the agent for what a person broke, even in the same file', async () => {
  const project = gatedProject(scripted);
  await project.gate.apply(edit('a.txt', 'one', '1'));
  project.replace('a.txt', 'three', 'BAD');
  expect(await project.gate.stop()).toEqual({ outcome: 'stopped', forPerson: expect.stringContaining('red before') });
  expect(project.read('a.txt')).toBe('1\ntwo\nBAD\n');
});

test('random sequences of apply, hold, resume, abort and undo agree with a model', async () => {
  const write = fc.record({ path: fc.constantFrom('a.txt', 'b.txt'), isBad: fc.boolean() });
  const action = fc.oneof(write, fc.constantFrom('hold', 'resume', 'abort', 'undo'));
  const property = fc.asyncProperty(fc.array(action, { minLength: 6, maxLength: 14 }), async (actions) => {
    const project = gatedProject({ ...scripted, 'a.txt': 'a\n', 'b.txt': 'b\n' });
    const model = new Model({ 'a.txt': 'a\n', 'b.txt': 'b\n' });
    for (const [n, one] of actions.entries()) {
      const change = one.path && { path: one.path, content: `${one.isBad ? 'BAD' : 'good'} ${n}\n` };
      const { outcome } = await (change ? project.gate.apply(change) : project.gate[one]());
      expect(outcome).toBe(change ? model.apply(change) : model[one]());
      expect({ 'a.txt': project.read('a.txt'), 'b.txt': project.read('b.txt') }).toEqual(model.files);
    }
  });
  await fc.assert(property, { seed: 7, numRuns: 25, endOnFailure: true });
});

const isRed = (files) => Object.values(files).some((text) => text.includes('BAD'));
const between = (before, after) =>
  Object.keys(before).flatMap((path) =>
    before[path] === after[path] ? [] : { path, before: before[path], after: after[path] },
  );

/** The rules of the manual, for files of one line. A step is a list of `{ path, before, after }`. */
class Model {
  kept = [];
  shelf = [];
  open = undefined;

  constructor(files) {
    this.files = files;
  }

  apply({ path, content }) {
    return this.judge({ ...this.files, [path]: content });
  }

  hold() {
    this.open ??= { steps: [], wasRed: false };
    return 'unchanged';
  }

  resume() {
    const step = this.shelf.at(-1);
    if (!step || step.some(({ path, before, after }) => ![before, after].includes(this.files[path]))) return 'rejected';
    const next = { ...this.files, ...Object.fromEntries(step.map(({ path, after }) => [path, after])) };
    if (between(this.files, next).length === 0) return 'unchanged';
    this.shelf.pop();
    this.open ??= { steps: [], wasRed: true };
    return this.judge(next);
  }

  abort() {
    if (!this.open) return 'rejected';
    const outcome = this.takeBack(this.open.steps);
    this.open = undefined;
    return outcome;
  }

  undo() {
    return this.kept.length > 0 ? this.takeBack(this.kept.slice(-1)) : 'rejected';
  }

  judge(next) {
    const step = between(this.files, next);
    const broke = isRed(next) && !isRed(this.without(this.open?.steps ?? []));
    if (broke && !this.open) {
      this.shelf.push(step);
      return 'reverted';
    }
    this.files = next;
    this.kept.push(step);
    if (this.open?.wasRed && !broke) this.open = undefined;
    else if (this.open) this.open = { steps: [...this.open.steps, step], wasRed: broke };
    return broke ? 'held' : 'kept';
  }

  without(steps) {
    return Object.assign(
      { ...this.files },
      ...steps
        .flat()
        .reverse()
        .map(({ path, before }) => ({ [path]: before })),
    );
  }

  takeBack(steps) {
    const earlier = this.without(steps);
    const undone = between(earlier, this.files);
    if (undone.length > 0) this.shelf.push(undone);
    this.files = earlier;
    this.kept = this.kept.filter((step) => !steps.includes(step));
    if (this.open) this.open.steps = this.open.steps.filter((step) => !steps.includes(step));
    if (this.open?.wasRed && this.open.steps.length === 0) this.open = undefined;
    return undone.length > 0 ? 'unverified' : 'unchanged';
  }
}
