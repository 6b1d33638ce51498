import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { RUNNERS } from '../../src/runners/list.ts';
import { stopWarm } from '../../src/runners/shared/warm-process.ts';
import { Launcher } from '../../src/system/launcher.ts';
import { isAlive } from '../../src/system/process-tree.ts';
import { createProject, temporaryFolder } from '../support/project.ts';
import { createJob, viewOf } from '../support/runner.ts';

// Each suite would outlast its grace. Its fixture notes `(` as it sets up and `)` as it tears down, and a test notes `x`.
const COUNT = 60;
const each = (write) => Array.from({ length: COUNT }, (_, n) => write(n)).join('\n');
const python = 'import time\ndef note(text):\n    with open("../notes", "a") as file: file.write(text)\n';
const javascript = (script, head, [before, after] = ['beforeEach', 'afterEach']) => {
  const source = `${head}
const note = (text) => process.getBuiltinModule('node:fs').appendFileSync('../notes', text);
${before}(() => { note('('); });
${after}(() => { note(')'); });
${each((n) => `it('t${n}', () => { note('x'); return new Promise((done) => setTimeout(done, 500)); });`)}`;
  const manifest = JSON.stringify({ scripts: { test: script } });
  return { 'package.json': manifest, 'test/a.test.js': source };
};
const ruby = 'def note(text) = File.write("../notes", text, mode: "a")\n';

const SUITES = {
  pytest: {
    'pytest.ini': '[pytest]\n',
    'test_a.py': `${python}import pytest
@pytest.fixture(autouse=True, scope="session")
def database():
    note("(("); yield; note("))")
@pytest.mark.parametrize("n", range(${COUNT}))
def test_it(n):
    note("(x"); time.sleep(0.5); note(")")
`,
  },
  unittest: {
    'pyproject.toml': '',
    Makefile: 'test:\n\tpython3 -m unittest\n',
    'test_a.py': `${python}import unittest
class Slow(unittest.TestCase):
    def setUp(self): note("(")
    def tearDown(self): note(")")
${each((n) => `    def test_${n}(self): note("x"); time.sleep(0.5)`)}
`,
  },
  vitest: javascript('vitest --globals', ''),
  jest: javascript('jest', ''),
  mocha: javascript('mocha', ''),
  'node --test': javascript('node --test', "const { it, beforeEach, afterEach } = require('node:test');"),
  minitest: {
    Rakefile: 'require "rake/testtask"\nRake::TestTask.new { |t| t.pattern = "test/*_test.rb" }\n',
    'test/a_test.rb': `require "minitest/autorun"\n${ruby}class Slow < Minitest::Test
def setup = note("(")
def teardown = note(")")
${each((n) => `def test_${n} = note("x") && sleep(0.5)`)}
end\n`,
  },
  rspec: {
    '.rspec': '',
    'spec/a_spec.rb': `${ruby}RSpec.describe "slow" do
before { note("(") }
after { note(")") }
${each((n) => `it("t${n}") { note("x"); sleep 0.5 }`)}
end\n`,
  },
  go: {
    'go.mod': 'module shop\n\ngo 1.21\n',
    'a_test.go': `package shop
import ("os"; "testing"; "time")
func note(text string) { f, _ := os.OpenFile("../notes", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0600); f.WriteString(text); f.Close() }
${each((n) => `func Test${n}(t *testing.T) { note("(x"); defer note(")"); time.Sleep(500 * time.Millisecond) }`)}
`,
  },
};

function prepare(files, options) {
  const project = createProject(files);
  const [suite] = RUNNERS.map((runner) => runner.detect(project.root, viewOf(project))).find(({ length }) => length);
  const ending = new AbortController();
  const launcher = new Launcher({ folder: temporaryFolder(), graceMs: 10_000 });
  if (options.warmProcesses) onTestFinished(() => stopWarm(options.warmProcesses));
  const run = () => suite.run({ kind: 'all' }, createJob({ launcher, signal: ending.signal, ...options }));
  return { project, ending, run };
}

describe.each([
  ...Object.keys(SUITES).map((name) => [name, 'cold']),
  ...['pytest', 'vitest', 'jest'].map((name) => [name, 'warm']),
])('%s, %s', (name, warmth) => {
  test('a run that is asked to end finishes the test in hand, tears down, and starts no other', async () => {
    const warmProcesses = warmth === 'warm' ? new Map() : undefined;
    const { project, ending, run } = prepare(SUITES[name], { warmProcesses, mayRecordCoverage: true });
    const running = run();
    await vi.waitFor(() => expect(project.read('../notes')).toMatch(/\)\(x$/), { timeout: 120_000, interval: 20 });
    const begun = () => project.read('../notes').split('x').length - 1;
    const begunInTime = begun();
    ending.abort();
    const { ended, tests } = await running;

    const notes = project.read('../notes');
    expect(notes.split('(').length).toBe(notes.split(')').length);
    expect(ended).toBe('timeout');
    // Twenty more would fit into the grace. A tool that looks for the request now and then may begin one.
    expect(begun()).toBeLessThanOrEqual(begunInTime + 1);
    expect(tests.filter(({ status }) => status !== 'running').length).toBeLessThanOrEqual(begunInTime);
  });
});

test.each(['cold', 'warm'])('a server that a test leaves behind ends with a %s run', async (warmth) => {
  const spawning = 'subprocess.Popen(["sleep", "90"], start_new_session=True, stdout=subprocess.DEVNULL)';
  const { project, run } = prepare(
    {
      'pytest.ini': '[pytest]\n',
      'test_a.py': `import subprocess\ndef test_it(): open("../pid", "w").write(str(${spawning}.pid))\n`,
    },
    { warmProcesses: warmth === 'warm' ? new Map() : undefined },
  );
  expect((await run()).tests).toMatchObject([{ status: 'passed' }]);
  expect(isAlive(Number(project.read('../pid')))).toBe(false);
});

test('a program that ignores every request is killed after its grace, with all that it started', async () => {
  const project = createProject({});
  const ending = new AbortController();
  const script = 'trap "" INT TERM; setsid sleep 90 & echo $! > pid; wait';
  const exit = new Launcher({ folder: temporaryFolder(), graceMs: 100 }).run(
    { file: 'sh', args: ['-c', script], cwd: project.root, env: process.env },
    { signal: ending.signal, hasTestInHand: () => true },
  );
  await vi.waitFor(() => expect(project.read('pid')).toMatch(/\d\n/), { timeout: 60_000 });
  ending.abort();
  expect(await exit).toEqual({ ended: 'aborted' });
  await vi.waitFor(() => expect(isAlive(Number(project.read('pid')))).toBe(false), { timeout: 30_000 });
});

test.each([
  ['a wrapper that dies at the interrupt', ['node', '-e', 'child_process.spawnSync("python3", ["slow.py"])']],
  ['npm', ['npm', 'test']],
])('below %s, a program still has its grace to tear down', async (_, [file, ...args]) => {
  const project = createProject({
    'package.json': '{ "scripts": { "test": "exec python3 slow.py" } }',
    'slow.py':
      'import time\ntry:\n    open("began", "w"); time.sleep(90)\nfinally:\n    time.sleep(1.5); open("tidied", "w")\n',
  });
  const ending = new AbortController();
  const launcher = new Launcher({ folder: temporaryFolder(), graceMs: 30_000 });
  const exit = launcher.run({ file, args, cwd: project.root, env: process.env }, { signal: ending.signal });
  await vi.waitFor(() => expect(project.exists('began')).toBe(true), { timeout: 60_000 });
  ending.abort();
  await exit;
  expect(project.exists('tidied')).toBe(true);
});
