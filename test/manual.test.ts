import * as fs from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { execa } from 'execa';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { COMMANDS } from '../src/cli/commands/list.ts';
import { DOUBTS } from '../src/report/sentences.ts';
import { temporaryFolder, userEnv } from './support/project.ts';

const PAGES = globSync(['*.md', 'docs/**/*.md', 'bench/**/README.md']);
const REF = /\b[\da-f]{8}\b/g;

const read = (path: string): string => fs.readFileSync(path, 'utf8');

/** Runs shell commands in a copy of the example, as a user who has installed keepgreen and has Claude Code. */
async function shellInExample(): Promise<(command: string) => Promise<{ all: string; exitCode?: number }>> {
  const home = temporaryFolder();
  const cwd = join(home, 'my-project');
  fs.cpSync('examples/shop', cwd, { recursive: true });
  for (const folder of ['bin', '.claude']) fs.mkdirSync(join(home, folder));
  fs.symlinkSync(resolve('dist/keepgreen.cjs'), join(home, 'bin/keepgreen'));
  const env = { HOME: home, PATH: join(home, 'bin') + delimiter + userEnv.PATH, KEEPGREEN_DAEMON: '0' };
  await execa('git', ['init'], { cwd, env, extendEnv: false });
  return (command) => execa('sh', ['-c', command], { cwd, env, extendEnv: false, all: true, reject: false });
}

/** The lines in their order, with any others between them, any ref for a ref, and any text for `...`. */
function patternOf(lines: string[]): RegExp {
  const escaped = lines.map((line) => line.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  const patterns = escaped.map((line) => `^${line.replace(REF, '[\\da-f]{8}').replaceAll('\\.\\.\\.', '.*')}$`);
  return new RegExp(patterns.join('[^]*'), 'm');
}

function proseOf(page: string): string {
  return read(page).replace(/^```[\s\S]*?^```|^ {4}.*/gm, '');
}

/** As GitHub makes them from the headings. */
function anchorsOf(page: string): string[] {
  return [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

test('each command of the getting-started page prints what the page shows', async () => {
  const blocks = [...read('docs/getting-started.md').matchAll(/^```console\n([\s\S]*?)^```/gm)];
  const steps = blocks.flatMap(([, block]) => block.split(/^\$ /m).slice(1));
  expect(steps.length).toBeGreaterThan(5);
  const run = await shellInExample();
  for (const [command, ...shown] of steps.map((step) => step.trimEnd().split('\n')))
    expect((await run(command)).all, command).toMatch(patternOf(shown));
});

test("the README's init switches the gate on, and its other commands have tests of their own", async () => {
  const [install, init, ...others] = [...read('README.md').matchAll(/^ {4}(.*)/gm)].map(([, command]) => command);
  // test/package/git.full.test.ts runs the first, and test/demo.test.ts the demo.
  expect([install, ...others]).toEqual([
    expect.stringMatching(/^npm install --global /),
    'npm ci && npm run demo',
    'npm ci && npm test',
  ]);
  const run = await shellInExample();
  expect(await run(`${init} --yes`)).toMatchObject({ exitCode: 0, all: expect.stringContaining('tests pass (all 2)') });
});

test.each(PAGES)('every relative link in %s leads to a file, and to a heading in it', (page) => {
  const links = [...proseOf(page).matchAll(/\]\((?!\w+:)([^)\s]+)\)/g)].map(([, link]) => link);
  const broken = links.filter((link) => {
    const [path, anchor] = link.split('#');
    const target = path ? join(dirname(page), path) : page;
    return !fs.existsSync(target) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});

test('the manual names every command and every setting', () => {
  const commands = COMMANDS.filter(({ summary }) => summary).map(({ name }) => name);
  expect(commands.filter((name) => !read('docs/reference.md').includes(`\`${name}`))).toEqual([]);
  const keys = Object.keys(JSON.parse(read('keepgreen.schema.json')).properties);
  expect(keys.filter((key) => !read('docs/settings.md').includes(`\`${key}\``))).toEqual([]);
});

test('the page of messages has every reason for a flagged change', () => {
  const openings = Object.values(DOUBTS).map((reason) => reason.split(',')[0]);
  expect(openings.filter((opening) => !read('docs/messages.md').includes(opening))).toEqual([]);
});
