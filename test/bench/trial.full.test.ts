import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { asChange, asCommand, asEdit } from '../../bench/trial/faults.ts';
import { mutationsOf } from '../../bench/trial/mutations.ts';
import { readTruth, worsened } from '../../bench/trial/truth.ts';
import { gatedProject } from '../support/gated.ts';
import { createProject } from '../support/project.ts';

const price = (name) => `def ${name}(cents):\n    return cents - 100\n`;
const priceTest = (name) =>
  `import price\n\ndef test_price():\n    assert price.${name}(1000) == 900\n\ndef test_old_failure():\n    assert False\n`;

/** A repository whose last commit renames a function, and whose suite has always had one failure. */
function shop() {
  const project = gatedProject(
    {
      'pyproject.toml': '',
      '.gitignore': '__pycache__\n',
      'price.py': price('cut'),
      'test_price.py': priceTest('cut'),
    },
    { git: true },
  );
  project.write('price.py', price('discount'));
  project.write('test_price.py', priceTest('discount'));
  project.shell('git commit -qam rename');
  const out = project.outside('results.json');
  const trial = async (...args) => {
    const ending = await execa('npm', ['run', '-s', 'trial', '--', '--repo', project.root, '--out', out, ...args], {
      reject: false,
    });
    return { ...ending, results: JSON.parse(readFileSync(out, 'utf8')) };
  };
  return { ...project, trial };
}

test('the gate meets the targets on a small repository, which the trial leaves untouched', async () => {
  const { trial, tree } = shop();
  const before = tree();
  const { exitCode, stdout, stderr, results } = await trial('--faults', '2');

  expect(exitCode, stderr).toBe(0);
  expect(results.faults).toMatchObject([
    { via: 'edit', fate: 'caught at edit' },
    { via: 'shell', fate: 'caught at edit' },
  ]);
  expect(results.commits[0].orders.map(({ extraCalls }) => extraCalls).sort()).toEqual([0, 1]);
  expect(stdout).toContain('| 99% of visible faults caught at the edit | 2 of 2 | yes |');
  expect(tree()).toEqual(before);
});

test('in steps mode, a rename costs no extra call in either order', async () => {
  const { exitCode, stderr, results } = await shop().trial('--mode', 'steps', '--faults', '1');

  expect(exitCode, stderr).toBe(0);
  expect(results.faults).toMatchObject([{ kind: 'operator', call: { outcome: 'reverted' } }]);
  expect(results.commits[0].orders.map(({ extraCalls }) => extraCalls)).toEqual([0, 0]);
});

test.each([
  ['passes everything', 'kept', 'OK: tests pass (all 2).', ['untrue pass', 'missed', 'inexact tree']],
  ['reverts everything', 'reverted', 'REVERTED', ['wrong revert', 'unfinished commit']],
])('a gate that %s is found out', async (_, outcome, text, misses) => {
  const { trial, outside } = shop();
  const verdict = JSON.stringify({ outcome, text, tests: { scope: 'all' } });
  writeFileSync(outside('fake'), `#!/bin/sh\necho '${verdict}'\n`);
  chmodSync(outside('fake'), 0o755);
  const { exitCode, stderr } = await trial('--faults', '1', '--orders', '1', '--program', outside('fake'));

  expect(exitCode).toBe(1);
  for (const miss of misses) expect(stderr).toContain(`MISS: ${miss}. To see it again, add --only `);
});

test('a fault has the same effect as an edit, through sed and through perl', () => {
  const source = "const a = 1;\n  f('$x @y & \\n /', a / 2);\n  f('$x @y & \\n /', a / 2);\n";
  const project = createProject({});
  for (const mutation of mutationsOf('a.js', source)) {
    const fault = { ...mutation, path: 'a.js', source };
    const { oldText, newText } = asEdit(fault);
    expect(source.split(oldText)).toHaveLength(2);
    expect(source.replace(oldText, () => newText)).toBe(asChange(fault).content);
    for (const index of [1, 3]) {
      project.write('a.js', source);
      execFileSync('sh', ['-c', asCommand({ ...fault, index })], { cwd: project.root });
      expect(project.read('a.js')).toBe(asChange(fault).content);
    }
  }
});

test("comments, strings and a Rust file's own tests get no faults", () => {
  const source =
    '/// 1 + 1\nconst A: &str = "2 + 2";\nconst B: u8 = 3;\n#[cfg(test)]\nmod tests {\n  const C: u8 = 4;\n}\n';
  expect(mutationsOf('lib.rs', source)).toEqual([{ kind: 'constant', line: 3, text: 'const B: u8 = 4;' }]);
});

test('a red suite is worse only with a new failure or a crash', () => {
  const red = (output) => readTruth({ exitCode: 1, output, ms: 1 });
  const before = red('--- FAIL: TestOld (0.01s)');
  expect(worsened(before, red('--- FAIL: TestOld (0.02s)'))).toBe(false);
  expect(worsened(before, red('--- FAIL: TestOld (0.01s)\n--- FAIL: TestNew (0.00s)'))).toBe(true);
  expect(worsened(before, red('Segmentation fault'))).toBe(true);
});

test('a fault that only a slow far test sees is named late, and counts against the target', async () => {
  const project = shop();
  project.write('test_price.py', 'import price\n\ndef test_price():\n    price.discount(1000)\n');
  project.write(
    'test_zone.py',
    'import price, time\n\ndef test_far():\n    time.sleep(1.5)\n    assert price.discount(1000) == 900\n',
  );
  project.shell('git add -A && git commit -qm far');
  const { exitCode, stdout, results } = await project.trial('--mode', 'steps', '--faults', '1', '--commits', '0');

  expect(results.faults).toMatchObject([{ fate: 'named late' }]);
  expect(stdout).toContain('| Faults named before the agent goes on: 97%, median over the projects | 0% | NO |');
  expect(stdout).toContain('| All caught by the stop gate | 1 of 1 | yes |');
  expect(exitCode).toBe(1);
});
