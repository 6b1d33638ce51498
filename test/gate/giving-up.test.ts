import { expect, test } from 'vitest';
import { MAX_FRUITLESS_STEPS } from '../../src/sessions/progress.ts';
import { edit, gatedProject, IN_STEPS } from '../support/gated.ts';
import { samples, scripted } from '../support/samples.ts';

type Project = ReturnType<typeof gatedProject>;

const { node } = samples;
const spec = (call: string, value: number): string =>
  `require('node:test').it('works', () => require('node:assert').equal(${call}, ${value}));\n`;
const FILES = {
  ...node.files,
  ...IN_STEPS,
  'src/tax.cjs': 'exports.tax = (cents) => cents / 5;\n',
  'test/tax.test.js': spec("require('../src/tax.cjs').tax(10)", 2),
  'src/floor.cjs': "exports.floor = () => require('./flat.cjs').area(2, 2);\n",
  'test/floor.test.js': spec("require('../src/floor.cjs').floor()", 4),
  'scripts/print.cjs': "console.log(require('../src/flat.cjs').area(1, 1));\n",
};
const OTHER_WORK = [
  { path: 'docs/guide.md', content: 'An hour of writing.\n' },
  { path: 'deploy/regions.json', content: '[]\n' },
  edit('src/tax.cjs', 'cents / 5', 'cents * 0.2'),
];

async function giveUp({ gate }: Project): Promise<string> {
  let text = '';
  for (let page = 0; page <= MAX_FRUITLESS_STEPS && !text.startsWith('REVERTED'); page++)
    ({ text } = await gate.apply({ path: `docs/page${page}.md`, content: `Page ${page}\n` }));
  return text;
}
const abort = async ({ gate }: Project): Promise<string> => (await gate.abort()).text;

test.each([
  ['the gate', giveUp],
  ['abort', abort],
])('%s takes back the files that fail and those that need them, and leaves other work', async (_, end) => {
  const project = gatedProject(FILES, { git: true });
  await project.gate.apply(node.rename[0]);
  await project.gate.apply([
    edit('src/floor.cjs', 'area', 'surface'),
    edit('scripts/print.cjs', 'area', 'surface'),
    ...OTHER_WORK,
  ]);
  expect(await end(project)).toMatch(/^(REVERTED|ABORTED).*docs\/guide\.md/s);
  expect(project.shell('git status --porcelain')).toBe(' M src/tax.cjs\n?? deploy/\n?? docs/\n');
  const [, kept] = /docs\/(\S+)/.exec((await project.gate.undo()).text) ?? [];
  expect(project.exists(`docs/${kept}`)).toBe(false);
  expect(await project.gate.stop()).toMatchObject({ outcome: 'stopped' });
});

test.each([
  ['the gate', giveUp],
  ['abort', abort],
])('%s takes back nothing that was committed', async (_, end) => {
  const project = gatedProject(FILES, { git: true });
  await project.gate.apply(node.rename[0]);
  project.shell(`echo '// by a person' >> ${node.source}; git commit -qam wip; git switch -qc other`);
  await end(project);
  expect(project.shell('git diff --name-only HEAD')).toBe('');
});

test.each([
  ['a person', (project: Project): unknown => project.shell('git commit -qam wip')],
  ['the same command', (project: Project): unknown => project.exec('echo more >> a.txt; git commit -qam wip')],
])('after a commit by %s, abort takes back only the later steps', async (_, commit) => {
  const project = gatedProject(scripted, { git: true });
  await project.gate.hold();
  await project.gate.apply(edit('a.txt', 'one', 'BAD'));
  await commit(project);
  await project.gate.apply([edit('a.txt', 'three', '3'), edit('b.txt', 'four', '4')]);
  expect((await project.gate.abort()).text).toMatch(/^ABORTED, and shelved.*\nLeft on disk.*a\.txt/);
  expect(project.shell('git status --porcelain')).toBe('');
});

test('a commit of other files does not keep abort from its work', async () => {
  const project = gatedProject(scripted, { git: true });
  await project.gate.hold();
  await project.gate.apply(edit('a.txt', 'one', 'BAD'));
  project.shell('echo 4 > b.txt; git commit -qm other b.txt');
  await project.gate.abort();
  expect(project.shell('git status --porcelain')).toBe('');
});
