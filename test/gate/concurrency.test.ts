import { expect, test } from 'vitest';
import { edit, gatedProject, PROGRAM } from '../support/gated.ts';
import { scripted } from '../support/samples.ts';

const bash = (id, command, more = {}) => ({ tool_name: 'Bash', tool_use_id: id, tool_input: { command }, ...more });
const verdictOf = async (project) =>
  (await project.hook('PostToolBatch', { tool_calls: [] })).hookSpecificOutput?.additionalContext;

test('16 processes edit one file: every good edit stays, and only the bad ones go', async () => {
  const slots = Array.from({ length: 16 }, (_, n) => ({ n, value: n % 4 === 0 ? 'BAD' : 'set' }));
  const project = gatedProject({ ...scripted, 'a.txt': slots.map(({ n }) => `<${n}> unset\n`).join('') });
  const calls = slots.map(({ n, value }) =>
    project.cli(['apply', '--session', `agent${n}`], {
      input: JSON.stringify(edit('a.txt', `<${n}> unset`, `<${n}> ${value}`)),
    }),
  );
  expect((await Promise.all(calls)).map(({ exitCode }) => exitCode)).toEqual(
    slots.map(({ value }) => Number(value === 'BAD')),
  );
  expect(project.read('a.txt')).toBe(
    slots.map(({ n, value }) => `<${n}> ${value === 'BAD' ? 'unset' : value}\n`).join(''),
  );
});

test('a test that calls keepgreen does not wait for the lock that its caller holds', async () => {
  const nested = `echo '{"path":"note","content":"x"}' | node ${PROGRAM} apply > ../nested\n`;
  const project = gatedProject({ ...scripted, 'check.sh': nested });
  expect((await project.gate.apply(edit('a.txt', 'one', '1'))).outcome).toBe('kept');
  expect(project.read('../nested')).toMatch(/^UNVERIFIED: called from a test/);
});

test("another agent's edit during a command is not taken back with it", async () => {
  const project = gatedProject(scripted);
  const { verdict } = await project.as('first').exec('./script', async () => {
    await project.as('second').apply(edit('b.txt', 'four', '4'));
    project.write('a.txt', 'BAD');
  });
  expect([verdict.outcome, project.read('a.txt'), project.read('b.txt')]).toEqual([
    'reverted',
    scripted['a.txt'],
    '4\n',
  ]);
});

test("two agents' commands that overlap revert nothing", async () => {
  const project = gatedProject(scripted);
  const outer = await project.as('first').exec('./script', async () => {
    const inner = await project.as('second').exec('./other', () => project.write('a.txt', 'BAD'));
    project.write('b.txt', 'good');
    return inner.verdict;
  });
  expect([outer.result.outcome, outer.verdict.outcome]).toEqual(['flagged', 'flagged']);
  expect([project.read('a.txt'), project.read('b.txt')]).toEqual(['BAD', 'good']);
});

test('a command that ran long is flagged', async () => {
  const project = gatedProject(scripted);
  await project.hook('PreToolUse', bash('1', './slow'));
  project.write('a.txt', 'BAD');
  await project.hook('PostToolUse', bash('1', './slow', { duration_ms: 11_000 }));
  expect(await verdictOf(project)).toMatch(/^FLAGGED .*over 10 s/);
});

test('what a person saved during the permission prompt is not reverted with the edit', async () => {
  const project = gatedProject(scripted);
  const call = { tool_name: 'Edit', tool_use_id: '1', tool_input: { file_path: project.path('a.txt') } };
  await project.hook('PreToolUse', call);
  project.write('a.txt', 'BAD\ntyped\n');
  await project.hook('PostToolUse', { ...call, tool_response: { originalFile: 'one\ntyped\n' } });
  expect(await verdictOf(project)).toMatch(/^FLAGGED .*someone else/);
  expect(project.read('a.txt')).toBe('BAD\ntyped\n');
});
