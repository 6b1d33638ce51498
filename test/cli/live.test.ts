import { execa } from 'execa';
import { expect, onTestFinished, test, vi } from 'vitest';
import { withProgress } from '../../src/cli/dispatch.ts';
import { whileRunning } from '../../src/scheduling/running.ts';
import { openContext } from '../../src/sessions/context.ts';
import { edit, gatedProject, PROGRAM } from '../support/gated.ts';
import { scripted } from '../support/samples.ts';

const PATIENTLY = { timeout: 60_000 };
const CLEAR = '\r\u001b[K';

function open(files = {}) {
  const project = gatedProject({ ...scripted, ...files });
  const { here } = openContext({ cwd: project.root, env: project.env });
  return {
    ...project,
    running: (command, work) => whileRunning(here, { kind: 'tests', command }, work),
    async line(session_id, ...flags) {
      const input = JSON.stringify({ session_id, cwd: project.root, model: { id: 'm' } });
      return (await project.cli(['statusline', ...flags], { input, cwd: '/' })).stdout;
    },
  };
}

test("the status line has a session's latest verdict, its hold, what is red and what runs", async () => {
  const project = open();
  await project.as('one/helper').apply(edit('b.txt', 'four', 'five'));
  expect([await project.line('one'), await project.line('two')]).toEqual(['keepgreen: kept b.txt', 'keepgreen: on']);
  const { id } = await project.as('one').apply(edit('a.txt', 'two', 'BAD'));
  expect(await project.line('one')).toBe(`keepgreen: reverted a.txt (${id.slice(0, 8)})`);
  await project.as('one').hold();
  await project.as('one').apply(edit('a.txt', 'one', 'BAD'));
  expect(await project.running('make\u001b[2J\ntest', () => project.line('one'))).toMatch(
    /^keepgreen: held a.txt \(\w{8}\) · hold open \(1 change\) · .* red · running make test \(\d+ s\)$/,
  );
});

test('the status line says when the gate is not at work, and bears any input', async () => {
  const project = open();
  expect(await project.line('one', '--trusted-only')).toContain('keepgreen trust');
  await project.cli(['pause']);
  expect((await project.cli(['statusline'], { input: '{"cwd": 4' })).stdout).toContain('paused');
});

test('a piped watch tells earlier and new changes in plain lines, and ends with its reader', async () => {
  const project = open();
  await project.gate.apply(edit('b.txt', 'four', 'five'));
  const watch = execa(process.execPath, [PROGRAM, 'watch'], { cwd: project.root, env: project.env, reject: false });
  onTestFinished(() => void watch.kill());
  let text = '';
  watch.stdout.on('data', (chunk) => {
    text += chunk;
  });
  await project.running('make test', () => vi.waitFor(() => expect(text).toContain('running make test\n'), PATIENTLY));
  await project.gate.apply(edit('a.txt', 'two', 'BAD'));
  await vi.waitFor(() => expect(text).toMatch(/kept +b.txt.*\n +KEPT.*reverted +a.txt.*\n +REVERTED/s), PATIENTLY);
  expect(text).not.toMatch(/(?!\n)\p{Cc}/u);
  watch.stdout.destroy();
  await project.gate.apply(edit('b.txt', 'five', 'six'));
  expect((await watch).exitCode).toBe(0);
});

test.each([
  [['init'], true, true],
  [['init'], false, false],
  [['init', '--json'], true, false],
  [['log'], true, false],
])('%j, with a terminal: %s, shows progress: %s', async (argv, isInteractive, isShown) => {
  const project = open();
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  let text = '';
  const out = (more) => {
    text += more;
  };
  const terminal = { cwd: project.root, env: { ...project.env, TERM: 'xterm' }, isInteractive, out };
  await withProgress(argv, terminal, async (shown) => {
    await project.running('make test', () => vi.advanceTimersByTimeAsync(2000));
    shown.out('Done.\n');
  });
  expect([text.includes('Running make test (2 s)'), text.split(CLEAR).at(-1)]).toEqual([isShown, 'Done.\n']);
});
