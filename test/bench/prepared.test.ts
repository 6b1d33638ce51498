import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { environmentFor } from '../../bench/prepared.ts';
import { noteState } from '../../bench/survey/clone.ts';
import { Checkout } from '../../bench/trial/checkout.ts';
import { Reference } from '../../bench/trial/reference.ts';
import { gatedProject } from '../support/gated.ts';

const shop = () =>
  gatedProject({ '.gitignore': '.venv\ndist\n', 'price.txt': '100\n', 'theme.css': 'a {}\n' }, { git: true });

test('the script beside a clone gives its variables', () => {
  const { root } = shop();
  writeFileSync(`${root}.env`, 'echo ready\nSHOP="a b"\nexport PATH=/tools:$PATH\n');
  onTestFinished(() => rmSync(`${root}.env`, { force: true }));

  expect(environmentFor(root)).toMatchObject({ SHOP: 'a b', PATH: expect.stringMatching(/^\/tools:./) });
});

test("a copy's virtual environment names the copy, and the original's stays as it was", () => {
  const { root, write, outside } = shop();
  const pth = '.venv/lib/python3.11/site-packages/shop.pth';
  write('.venv/pyvenv.cfg', '');
  write(pth, `${root}/src\n${root}-other\n`);
  const copy = new Checkout(root, outside('copy'));
  copy.prepare();

  expect(copy.read(pth)).toBe(`${copy.dir}/src\n${root}-other\n`);
  expect(readFileSync(`${root}/${pth}`, 'utf8')).toBe(`${root}/src\n${root}-other\n`);
});

test('a file counts as reached only if the suite opens it', async () => {
  const { root, outside } = shop();
  const reference = new Reference(new Checkout(root, outside('copy')), {
    test: 'cat price.txt',
    cache: outside('cache'),
  });
  const changes = [{ path: 'theme.css', content: 'b {}\n' }];

  expect(await reference.reads('HEAD', changes, ['theme.css'])).toBe(false);
  expect(await reference.reads('HEAD', changes, ['theme.css', 'price.txt'])).toBe(true);
});

test('a surveyed clone loses what was written to it, and keeps what was installed', () => {
  const { root, write } = shop();
  write('.venv/pyvenv.cfg', '');
  const restore = noteState(root);
  for (const path of ['price.txt', 'dist/price.txt', 'keepgreen.json', '.git/info/exclude'])
    write(path, 'keepgreen.json');
  restore();

  expect(execFileSync('git', ['status', '--short', '--ignored'], { cwd: root, encoding: 'utf8' })).toBe('!! .venv/\n');
  expect(existsSync(`${root}/keepgreen.json`)).toBe(false);
});
