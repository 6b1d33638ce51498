import { expect, test } from 'vitest';
import { dispatch } from '../../src/cli/dispatch.ts';
import { briefing } from '../../src/gate/operations/briefing.ts';
import { openContext } from '../../src/sessions/context.ts';
import { edit, gatedProject } from '../support/gated.ts';
import { scripted } from '../support/samples.ts';

const ESCAPE = '\u001b';
const breaking = edit('a.txt', 'two', 'BAD');
const harmless = edit('b.txt', 'four', 'five');
const settings = (more) => ({ ...scripted, 'keepgreen.json': JSON.stringify({ testCommand: 'sh check.sh', ...more }) });

function open(files = scripted) {
  const project = gatedProject(files);
  async function run(args, { isInteractive = false, env = {}, input = '' } = {}) {
    let text = '';
    const write = (more) => {
      text += more;
    };
    const terminal = { cwd: project.root, env: { ...project.env, TERM: 'xterm', NO_COLOR: '', ...env }, isInteractive };
    const code = await dispatch(args, { ...terminal, read: async () => input, out: write, err: write });
    return { code, text };
  }
  return {
    ...project,
    run,
    json: async (...args) => JSON.parse((await run([...args, '--json'])).text),
    brief: (caller) => briefing(openContext({ cwd: project.root, env: project.env, ...caller })),
  };
}

test('show gives the verdict, the diff and the log, and the full id in JSON', async () => {
  const project = open();
  const verdict = await project.gate.apply(breaking);
  const { text, ...rest } = await project.json('show', verdict.id.slice(0, 5));
  expect({ ...rest, text: verdict.text }).toEqual({ ...verdict, page: 1, pages: 1 });
  expect(text).toContain(
    `${verdict.text}\n\nFailures:\nsh check.sh: FAIL: a file is bad\n\nDiff (it is on the shelf, not on disk):\n--- a.txt\n+++ a.txt\n@@ -1,3 +1,3 @@\n one\n-two\n+BAD\n three`,
  );
  expect(text).toMatch(/Log:[\s\S]*FAIL: a file is bad/);
});

test('each page names the next call, which works when pasted, and no line or control code slips through', async () => {
  const noisy = 'if grep -q BAD a.txt; then seq 1500 | sed "s/.*/\u001b[31mline &\u0007./"; exit 1; fi\n';
  const project = open({ ...scripted, 'check.sh': noisy });
  const { id } = await project.gate.apply(edit('a.txt', 'two', `BAD ${ESCAPE}[2J\u202e${'x'.repeat(9000)}`));
  const pages = [(await project.run(['show', id])).text];
  const nextCall = () => /Next: (.*)\n$/.exec(pages.at(-1))?.[1];
  while (nextCall()) pages.push(project.shell(nextCall()));

  expect(pages.at(-1)).toContain(`Page ${pages.length} of ${pages.length}.\n`);
  expect(Math.max(...pages.map((page) => page.length))).toBeLessThan(8200);
  const whole = (await project.run(['show', id, '--all'])).text;
  expect(
    pages
      .map((page) => page.replace(/Page \d.*\n$/, ''))
      .join('')
      .replaceAll('\n', ''),
  ).toBe(whole.replaceAll('\n', ''));
  expect(whole).toContain('+BAD \\u{1b}[2J\\u{202e}xxx');
  expect(whole).toContain('line 1500');
  expect(whole).not.toMatch(/(?!\n)[\p{Cc}\p{Cf}]/u);
});

test('show describes new, deleted, binary and executable files', async () => {
  const project = open();
  const { id } = await project.exec('printf "\\0\\1" > c.bin; rm b.txt; chmod 755 a.txt');
  const { text } = await project.run(['show', id]);
  expect(text).toContain('--- /dev/null\n+++ c.bin\n(binary: 0 bytes, then 2)');
  expect(text).toContain('--- b.txt\n+++ /dev/null\n@@ -1,1 +0,0 @@\n-four');
  expect(text).toMatch(/\(mode 6\d\d, then 755\)/);
});

test('a wrong ref, page, limit or verb is rejected in a sentence', async () => {
  const project = open();
  const { id } = await project.gate.apply(harmless);
  for (const [args, said] of [
    [['show'], 'show needs a ref'],
    [['show', 'nothing'], 'no change has the ref'],
    [['show', id, '--page', '9'], 'has 1 page'],
    [['log', '--limit', '0'], '--limit must be a whole number'],
    [['todo', 'add'], '"read" or "write"'],
  ])
    expect(await project.run(args)).toEqual({ code: 2, text: expect.stringContaining(said) });
});

test('log and status count changes, and not checks', async () => {
  const project = open();
  expect((await project.run(['log'])).text).toBe('No changes yet.\n');
  const kept = await project.gate.apply(harmless);
  const reverted = await project.as('agent').apply(breaking);
  await project.gate.check();

  const time = expect.stringMatching(/^\d{4}-.*Z$/);
  expect(await project.json('log')).toEqual({
    changes: [
      { id: reverted.id, time, outcome: 'reverted', place: 'shelf', paths: ['a.txt'] },
      { id: kept.id, time, outcome: 'kept', place: 'disk', paths: ['b.txt'] },
    ],
  });
  expect((await project.run(['log', '--limit', '1'])).text).toMatch(
    new RegExp(`^${reverted.id.slice(0, 8)}  .* reverted +a.txt \\+1 -1 \\(on the shelf\\)  broke sh check.sh\n$`),
  );
  expect(await project.json('status')).toEqual({
    root: project.root,
    mode: 'revert',
    changes: 2,
    kept: 1,
    reverted: 1,
    seconds: expect.any(Number),
    estimatedTokensSaved: 0,
    paused: false,
    running: [],
    red: [],
    hold: null,
    shelf: [{ id: reverted.id, outcome: 'reverted', paths: ['a.txt'] }],
  });
  expect((await project.run(['status'])).text).toMatch(/1 kept, 1 reverted[\s\S]*an estimate/);
});

test("a person sees an agent's red hold, and another agent sees only what is red", async () => {
  const project = open();
  await project.as('one').hold();
  const { id } = await project.as('one').apply(breaking);
  expect((await project.run(['status'], { isInteractive: true, env: { NO_COLOR: '1' } })).text).toMatch(
    /Red .*\nHold +open and red, with 1 change/,
  );
  expect((await project.run(['context', '--session', 'one'])).text).toMatch(
    new RegExp(`^Red: .*\nHold open.*\nRecent: ${id.slice(0, 8)} a.txt\n.* show REF\n$`),
  );
  expect(await project.json('context', '--session', 'two')).toMatchObject({ red: [{}], hold: null, recent: [] });
});

test('colour is for a terminal without NO_COLOR, and never for JSON', async () => {
  const project = open();
  const { id } = await project.gate.apply(breaking);
  for (const args of [['show', id], ['log'], ['status'], ['context']]) {
    expect((await project.run(args, { isInteractive: true })).text).toContain(ESCAPE);
    expect((await project.run(args)).text).not.toContain(ESCAPE);
    expect((await project.run(args, { isInteractive: true, env: { NO_COLOR: '1' } })).text).not.toContain(ESCAPE);
    expect((await project.run([...args, '--json'], { isInteractive: true })).text).not.toContain('u001b');
  }
});

test('with nothing to say, the panel is empty and the briefing teaches hold and check', async () => {
  const project = open();
  expect((await project.run(['context'])).text).toBe('');
  expect(await project.brief()).toMatch(/^keepgreen tests each edit.* hold\nLikewise, check .*$/);
  expect(await project.brief({ callsBy: 'tool' })).toMatch(/keepgreen's hold tool$/m);
});

test('there is no briefing where the gate is off or not trusted, and no talk of reverts in report mode', async () => {
  expect(await open(settings({ mode: 'off' })).brief()).toBe('');
  expect(await open().brief({ trustedOnly: true })).toBe('');
  expect(await open(settings({ mode: 'report' })).brief()).not.toMatch(/revert|hold/);
});

test('an agent that cannot fetch is offered no command', async () => {
  const project = open(settings({ fetchByIdSupported: false }));
  await project.gate.apply(breaking);
  expect(await project.brief()).toMatch(/labels only[\s\S]*send it again/);
  expect(await project.brief()).not.toMatch(/\b(show|resume|hold)\b/);
});

test('open todos are in the panel, and completed ones are not', async () => {
  const project = open();
  const todos = [
    { content: 'Read', status: 'completed', activeForm: 'Reading' },
    { content: 'Fix', status: 'in_progress', activeForm: 'Fixing' },
  ];
  expect((await project.run(['todo', 'write'], { input: JSON.stringify({ todos }) })).text).toBe('✓ Read\n⏳ Fixing\n');
  expect((await project.run(['context'])).text).toBe('Open todos: Fix\n');
});
