// The real pi, against a scripted model.

import * as fs from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { runPi } from '../support/pi.ts';
import { harnessProject, keepgreen, noisySuite, PACKAGE, resumeCommandIn, todo } from './support.ts';

const extension = resolve(PACKAGE, 'dist/hooks/gate.js');
const LOADER = `export { default } from ${JSON.stringify(extension)};`;

const bash = (command) => ({ name: 'bash', input: { command } });
const edit = (path, oldText, newText) => ({ name: 'edit', input: { path, edits: [{ oldText, newText }] } });
const write = (path, content) => ({ name: 'write', input: { path, content } });

const RELEASES = ['0.73', 'current'];
const trusting = (project) => ({ 'trust.json': JSON.stringify({ [project.root]: true }) });

test.each(RELEASES)('%s: edits and commands are kept or reverted, with one verdict a step', async (release) => {
  const veto = `export default (pi) => pi.on('tool_call', ({ input }) => input.path === 'secret.txt' ? { block: true } : undefined);`;
  const project = harnessProject({ ...noisySuite, '.pi/extensions/veto.js': veto }, { compressTestOutput: true });
  const { told, requests } = await runPi({
    ...project.session,
    release,
    userFiles: trusting(project),
    extension,
    script: [
      edit('@a.txt', 'one', 'uno'),
      write('c.txt', 'BAD'),
      edit('a.txt', 'missing', 'x'),
      [bash("sed -i 's/four/BAD/' b.txt"), bash('ls'), bash('git commit -qam racing')],
      [edit('a.txt', 'three', 'BAD'), edit('a.txt', 'BAD', 'tres')],
      [edit('b.txt', 'four', 'BAD four'), bash('git commit -qam bad')],
      [edit('a.txt', 'two', 'BAD'), write('secret.txt', 'x'), { name: 'edit', input: {} }],
      bash('FAIL=1 make test'),
      (output) => bash(`wc -l < ${/lines: (.+)/.exec(output)[1]}`),
    ],
  });
  const [kept, reverted, rejected, sed, together, commit, blocked, testRun, wholeOutput] = told;

  expect(JSON.stringify(requests[0].messages)).toContain('keepgreen tests each edit');
  expect(kept.results).toEqual([{ isError: false, text: expect.stringMatching(/^KEPT: sh check.sh passes/) }]);
  expect(reverted.results).toEqual([{ isError: true, text: expect.stringMatching(/^REVERTED/) }]);
  expect(rejected.results).toEqual([{ isError: true, text: expect.stringMatching(/^REJECTED/) }]);
  expect(sed.text.match(/REVERTED/g)).toHaveLength(1);
  expect(together.text.match(/KEPT: sh check.sh passes|REVERTED/g)).toEqual(['KEPT: sh check.sh passes']);
  expect(commit.results[1]).toEqual({ isError: true, text: expect.stringMatching(/did not run[\s\S]*REVERTED/) });
  expect(blocked.text).toContain('REVERTED');
  expect(JSON.stringify(requests.at(-1).messages)).toContain(/REVERTED \w{8}/.exec(blocked.text)[0]);
  expect(testRun.results[0].isError).toBe(true);
  expect(testRun.text).toMatch(/expected 4, got 5[\s\S]*Command exited with code 2$/);
  expect(testRun.text).not.toContain('ok 200 ');
  expect(Number(wholeOutput.text)).toBeGreaterThan(300);
  expect(project.shell('git status --short; git log --format=%s')).toBe(' M a.txt\nfirst\n');
  expect(project.read('a.txt')).toBe('uno\ntwo\ntres\n');
});

test.each(RELEASES)('%s: pasted commands and todos work, and a red stop sends the agent back once', async (release) => {
  const project = harnessProject({ '.pi/extensions/keepgreen.js': LOADER });
  const todos = [todo('Sand', 'completed'), todo('Paint', 'pending')];
  const { told, output } = await runPi({
    ...project.session,
    release,
    userFiles: trusting(project),
    script: [
      edit('a.txt', 'one', 'BAD'),
      (verdict) => bash(resumeCommandIn(verdict)),
      bash(keepgreen('abort')),
      { name: 'TodoWrite', input: { todos } },
      { name: 'TodoWrite', input: { todos: todos.toReversed() } },
      { name: 'TodoRead', input: {} },
      [bash(keepgreen('hold')), edit('b.txt', 'four', 'BAD')],
      'Done.',
      'It stays red.',
    ],
  });
  const [, resumed, aborted, , misordered, list, held, sentBack, ...more] = told;

  expect(resumed.text).toContain('HELD');
  expect(aborted.text).toContain('ABORTED');
  expect(misordered.results[0].isError).toBe(true);
  expect(JSON.parse(list.text)).toEqual({ todos });
  expect(held.text).toContain('HELD');
  expect(sentBack.text).toMatch(/NOT DONE[\s\S]*Open todos: Paint/);
  expect(more).toEqual([]);
  expect(output).toContain("keepgreen: the agent's changes leave");
  expect([project.read('a.txt'), project.read('b.txt')]).toEqual(['one\ntwo\nthree\n', 'BAD\n']);
  expect(fs.readdirSync(project.outside('state/v2/sessions'))).toEqual([]);
});

test('in code mode, a script gets its structured results, and cannot keep a verdict from the model', async () => {
  const project = harnessProject();
  const script = (code) => ({ name: 'codemode', input: { code } });
  const call = ({ name, input }) => `await tools.${name}(${JSON.stringify(input)})`;
  const inSilence = (...calls) => script(calls.map((one) => `try { ${call(one)} } catch {}`).join('\n'));
  const { told } = await runPi({
    ...project.session,
    release: 'current',
    extension,
    args: ['--tools', '+codemode'],
    script: [
      script(`text('code ' + (${call(bash('echo five >> b.txt; exit 3'))}).exit_code)`),
      inSilence(edit('a.txt', 'one', 'BAD'), edit('a.txt', 'BAD', 'uno')),
      inSilence(edit('a.txt', 'two', 'BAD')),
      inSilence(edit('a.txt', 'three', 'BAD'), bash('git commit -qam bad')),
      script(`${call(bash('echo BAD > c.txt'))}; throw new Error('oops')`),
    ],
  });
  const verdicts = told.map(({ text }) => text.match(/KEPT: sh check.sh passes|REVERTED/g)?.join());

  expect(told[0].text).toContain('code 3');
  expect(verdicts).toEqual([
    'KEPT: sh check.sh passes',
    'KEPT: sh check.sh passes',
    'REVERTED',
    'REVERTED',
    'REVERTED',
  ]);
  expect(project.shell('git status --short; git log --format=%s')).toBe(' M a.txt\n M b.txt\nfirst\n');
  expect(project.read('a.txt')).toBe('uno\ntwo\nthree\n');
});

test("loaded from the user's folder, it runs no test in a project that is not trusted", async () => {
  const project = harnessProject();
  const userFiles = { 'extensions/keepgreen.js': LOADER };
  const { told } = await runPi({ ...project.session, userFiles, script: [write('a.txt', 'BAD')] });
  expect(told[0].text).toContain('trust');
  expect(project.read('a.txt')).toBe('BAD');
});

test('loaded for the user and the project, it gates once, and briefs again after a compaction', async () => {
  const compact = `export default (pi) => pi.registerCommand('squeeze', {
    handler: (_, ctx) => new Promise((done) => ctx.compact({ onComplete: done, onError: done })) });`;
  const project = harnessProject({ '.pi/extensions/keepgreen.js': LOADER, '.pi/extensions/squeeze.js': compact });
  const { told } = await runPi({
    ...project.session,
    userFiles: { 'extensions/keepgreen.js': LOADER },
    args: ['/squeeze', 'go on'],
    script: [write('a.txt', 'BAD'), 'Done.'],
  });
  expect(told[0].text.match(/REVERTED/g)).toHaveLength(1);
  expect(told[1].text).toMatch(/keepgreen tests each edit[\s\S]*Shelved/);
});
