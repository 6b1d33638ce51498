import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { prune } from '../../src/history/pruning.ts';
import { dropSecretCopies } from '../../src/history/secret-copies.ts';
import { openContext } from '../../src/sessions/context.ts';
import { edit, gatedProject } from '../support/gated.ts';
import { scripted } from '../support/samples.ts';

type Project = ReturnType<typeof gatedProject>;

const SECRET = 'made-up-token-123456';
const DOTENV = `API_TOKEN=${SECRET}\n`;
const BREAK = 'echo BAD >> a.txt';
const DAY_MS = 86_400_000;

function copiesIn({ env }: Project): string[] {
  const paths = readdirSync(env.KEEPGREEN_HOME, { recursive: true }).map((name) => join(env.KEEPGREEN_HOME, `${name}`));
  return paths.filter((path) => statSync(path).isFile() && readFileSync(path).includes(SECRET));
}

test.each([
  ['echo DEBUG=1 >> .env', '+DEBUG=[hidden]'],
  ['sed -i s/TOKEN/KEY/ .env', '-API_TOKEN=[hidden]'],
  ['cp .env notes.cfg', '+API_TOKEN=[API_TOKEN]'],
  ['mv .env notes.cfg', 'not shown'],
  ['sed -i s/^/x/ local.cfg', 'not shown'],
  ['echo more >> deploy.pem', 'not shown'],
  ['echo DEBUG=1 >> .env.example', '+DEBUG=1'],
])('show keeps the secret of `%s`', async (command, expected) => {
  const files = {
    '.gitignore': '.env\nlocal.cfg\n',
    '.env': DOTENV,
    'local.cfg': 'hunter2\n',
    'deploy.pem': 'hunter2\n',
  };
  const project = gatedProject({ ...scripted, ...files, '.env.example': 'API_TOKEN=\n' });
  const { text } = await project.gate.show((await project.exec(command)).id);
  expect(text).toContain(expected);
  expect(text).not.toMatch(/made-up-token|hunter2/);
});

test('a .env that git tracks is restored, and is otherwise not copied', async () => {
  const project = gatedProject({ ...scripted, 'app/.env': DOTENV }, { git: true });
  await project.gate.apply(edit('b.txt', 'four', '4'));
  await project.exec('echo IV > b.txt');
  expect(copiesIn(project)).toEqual([]);
  expect((await project.exec(`rm -r app; ${BREAK}`)).outcome).toBe('reverted');
  expect(project.read('app/.env')).toBe(DOTENV);
});

test('the tests find a tracked .env in a copy of the project', async () => {
  const check = `grep -q API_TOKEN .env || exit 1\n${scripted['check.sh']}`;
  const settings = '{ "testCommand": "sh check.sh", "mode": "report" }';
  const project = gatedProject({ ...scripted, '.env': DOTENV, 'check.sh': check, 'keepgreen.json': settings });
  expect((await project.gate.apply(edit('a.txt', 'one', 'BAD'))).text).toMatch(/^FLAGGED \w+: broke/);
});

test('a kept change of .env can be undone after a stop, and its copies go with the session', async () => {
  const project = gatedProject({ ...scripted, '.gitignore': '.env\n', '.env': DOTENV });
  const agent = project.as('s1');
  const first = await agent.apply(edit('.env', '\n', '\nDEBUG=1\n'));
  await agent.apply(edit('.env', 'DEBUG=1', 'DEBUG=2'));
  await agent.stop();
  await agent.undo();
  expect(project.read('.env')).toBe(`${DOTENV}DEBUG=1\n`);
  await agent.resume();
  await agent.end();
  expect(copiesIn(project)).toEqual([]);
  expect((await project.gate.undo(first.id)).text).toMatch(/^REJECTED: the earlier version of \.env .* no longer kept/);
});

test('a reverted secret stays retrievable for as long as the shelf does', async () => {
  const project = gatedProject({ ...scripted, '.gitignore': '.env\n' });
  const agent = project.as('s1');
  const { id } = await agent.apply([{ path: '.env', content: DOTENV }, edit('a.txt', 'one', 'BAD')]);
  await agent.end();
  const { home } = openContext({ cwd: project.root, env: project.env });
  dropSecretCopies(home, Date.now() + 13 * DAY_MS);
  const [, stored = ''] = /new version in (.*)\)/.exec((await project.gate.show(id)).text) ?? [];
  expect(readFileSync(stored, 'utf8')).toBe(DOTENV);
  dropSecretCopies(home, Date.now() + 15 * DAY_MS);
  expect(copiesIn(project)).toEqual([]);
});

test('the copy of the project that a killed call left goes with the next call', async () => {
  const settings = '{ "testCommand": "sh check.sh", "mode": "report" }';
  const project = gatedProject({ ...scripted, '.gitignore': '.env\n', '.env': DOTENV, 'keepgreen.json': settings });
  project.write('check.sh', `grep -q BAD a.txt || kill -KILL $(cat ${project.outside('pid')})\nexit 1\n`);
  const call = project.cli(['apply'], { input: JSON.stringify(edit('a.txt', 'one', 'BAD')) });
  project.write(project.outside('pid'), `${call.pid}`);
  await call;
  expect(copiesIn(project)).toHaveLength(1);
  await project.gate.hold();
  expect(copiesIn(project)).toEqual([]);
});

test('pruning drops a copy of .env that lies among the ordinary blobs', async () => {
  const project = gatedProject({ ...scripted, '.env': DOTENV });
  await project.gate.apply(edit('b.txt', 'four', '4'));
  const { home, blobs } = openContext({ cwd: project.root, env: project.env });
  blobs.put(DOTENV);
  prune(home, Date.now() + DAY_MS);
  expect(copiesIn(project)).toEqual([]);
});
