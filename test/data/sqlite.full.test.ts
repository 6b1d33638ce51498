import { once } from 'node:events';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { runOwedPortion } from '../../src/gate/background/owed-tests.ts';
import { openContext } from '../../src/sessions/context.ts';
import { gatedProject } from '../support/gated.ts';
import { BREAKING, HARMLESS, INIT, initAtTerminal, SHOP } from './support.ts';

const connect = (path) => `import sqlite3; db = sqlite3.connect(${path}, isolation_level=None)`;
const doing = (code, path = '"dev.sqlite3"') => ({ 'conftest.py': `import os\n${connect(path)}\n${code}\n` });
const EMPTIES = 'db.execute("delete from orders")';

function shop(more, path = 'dev.sqlite3') {
  const project = gatedProject({ ...SHOP, ...more }, { git: true });
  const sql = (text, file = path) =>
    project.shell(`python3 -c '${connect(`"${file}"`)}; print(db.execute("${text}").fetchall())'`).trim();
  project.write(path, '');
  sql('create table orders as select 900 as cents');
  const copies = () =>
    project.shell(`find ${project.env.KEEPGREEN_HOME} -name '*.sqlite3'`).split('\n').filter(Boolean);
  return { ...project, sql, copies, orders: (file = path) => sql('select cents from orders', file) };
}

test.each([
  ['empties', doing(EMPTIES), 'dev.sqlite3'],
  ['deletes', doing('os.remove("dev.sqlite3")'), 'dev.sqlite3'],
  ['empties in an ignored folder', doing(EMPTIES, '"instance/app.db"'), 'instance/app.db'],
])('a file that a run %s is put back, and the suite then waits', async (_, files, path) => {
  const project = shop({ 'conftest.py': `${files['conftest.py']}open("../runs", "a").write("x")\n` }, path);
  for (const change of [BREAKING, { path: 'price.py', content: 'sale = None\n' }]) {
    const { text } = await project.gate.apply(change);
    expect(text).toContain(`UNVERIFIED: the database ${path} changed while the tests ran, and is put back.`);
  }
  expect([project.orders(), project.read('../runs')]).toEqual(['[(900,)]', 'x']);
  expect((await project.cli(['doctor'])).exitCode).toBe(1);
});

test("a task runner's own database is no data of the person's", async () => {
  const path = '.nx/workspace-data/tasks.db';
  const { gate } = shop({ ...doing(EMPTIES, `"${path}"`), '.gitignore': '.nx/workspace-data\n__pycache__\n' }, path);
  expect((await gate.apply(HARMLESS)).outcome).toBe('kept');
});

test('tests that only read a file are judged as ever, and no copy stays', async () => {
  const project = shop(doing('db.execute("select * from orders")'));
  project.sql('pragma journal_mode = wal');
  expect((await project.gate.apply(BREAKING)).outcome).toBe('reverted');
  expect(project.copies()).toEqual([]);
});

test("a running server's rows in the write-ahead log come back, and what was written meanwhile is kept", async () => {
  const project = shop(
    doing(`${EMPTIES}\ndb.execute("insert into orders values (5)")\ndb.execute("pragma wal_checkpoint(truncate)")`),
  );
  const loop = 'import sys\nfor line in sys.stdin: print(db.execute(line).fetchall(), flush=True)';
  const server = execa('python3', ['-c', `${connect('"dev.sqlite3"')}\n${loop}`], { cwd: project.root, reject: false });
  onTestFinished(() => void server.stdin.end());
  const ask = async (text) => {
    server.stdin.write(`${text}\n`);
    return String((await once(server.stdout, 'data'))[0]).trim();
  };
  await ask('pragma journal_mode = wal');
  await ask('insert into orders values (100)');
  const { text } = await project.gate.apply(HARMLESS);
  expect([await ask('select cents from orders'), project.orders()]).toEqual(['[(900,), (100,)]', '[(900,), (100,)]']);
  expect(await ask('pragma integrity_check')).toBe("[('ok',)]");
  expect(project.orders(/kept as (\S+)/.exec(text)?.[1])).toBe('[(5,)]');
});

test('after keepgreen is killed in a run, the copy is kept and named', async () => {
  const project = shop(doing(`${EMPTIES}\nos.kill(int(open("../pid").read()), 9)\nos._exit(0)`));
  const killed = project.cli(['check']);
  project.write('../pid', String(killed.pid));
  expect((await killed).signal).toBe('SIGKILL');
  const { text } = await project.gate.apply(HARMLESS);
  expect(project.orders(/earlier one is kept as (\S+)/.exec(text)?.[1])).toBe('[(900,)]');
});

test('init asks after the run that showed it, and the answer holds', async () => {
  const project = shop(doing(EMPTIES));
  const { exitCode, stdout } = await project.cli([...INIT, '--yes']);
  expect([exitCode, stdout, project.orders()]).toEqual([
    1,
    expect.stringContaining('"disposableData": true'),
    '[(900,)]',
  ]);
  expect((await initAtTerminal(project, { 'and empty': 'y' })).exitCode).toBe(0);
  expect((await project.gate.apply(BREAKING)).outcome).toBe('reverted');
});

test('init gives the gate a copy of a file that .env names, and keeps it out of git', async () => {
  const project = shop({
    '.gitignore': '.env\ndev.sqlite3\n__pycache__\n',
    '.env': 'DB_PATH=./dev.sqlite3\n',
    'conftest.py': `import dotenv\ndotenv.load_dotenv(".env")\n${doing(EMPTIES, 'os.environ["DB_PATH"]')['conftest.py']}`,
  });
  expect((await initAtTerminal(project)).exitCode).toBe(0);
  expect((await project.gate.apply(BREAKING)).outcome).toBe('reverted');
  expect([project.orders(), project.shell('git status --short')]).toEqual(['[(900,)]', '?? keepgreen.json\n']);
});

test("Django's kept test database stays as it is", async () => {
  const { 'pytest.ini': _, ...rest } = SHOP;
  const project = gatedProject({
    ...rest,
    'manage.py':
      'import os\nos.environ["DJANGO_SETTINGS_MODULE"] = "settings"\nfrom django.core.management import *\nexecute_from_command_line()\n',
    'settings.py':
      'DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "a", "TEST": {"NAME": "test.sqlite3"}}}\n',
    'test_price.py':
      'from django.test import TestCase\nimport price\n\n\nclass A(TestCase):\n    def test_sale(self):\n        assert price.sale(2) == 1\n',
    'test.sqlite3': 'seeded by hand',
  });
  expect((await project.gate.apply(HARMLESS)).outcome).toBe('kept');
  expect(project.read('test.sqlite3')).toBe('seeded by hand');
});

test('the owed tests of a suite with a fixed port wait for the stop', async () => {
  const far = `import price, time\n\n\ndef test_far():\n    open("../runs", "a").write("x")\n    time.sleep(0.3)\n    assert price.sale(4) == 2\n\n\ndef serve(server):\n    server.bind(("", 8123))\n`;
  const project = gatedProject({
    ...SHOP,
    'test_far.py': far,
    'keepgreen.json': '{ "mode": "steps", "waitSeconds": 0 }',
  });
  await project.cli(['check']);
  expect((await project.as('s1').apply(HARMLESS)).text).toMatch(/^SO FAR: .*; 1 more runs when you stop\./);
  const context = openContext({ cwd: project.root, env: project.env, sessionId: 's1' });
  await runOwedPortion(context, context.here);
  expect(project.read('../runs')).toBe('x');
  await project.hook('Stop');
  expect(project.read('../runs')).toBe('xx');
});

test('the stop gives such a suite the time that a background run would have had', async () => {
  const slow = 'import time\ntime.sleep(2)\n\n\ndef serve(server):\n    server.bind(("", 8123))\n';
  const project = gatedProject({ ...SHOP, 'conftest.py': slow, 'keepgreen.json': '{ "timeoutSeconds": 1 }' });
  expect((await project.as('s1').apply(BREAKING)).text).toMatch(/^UNVERIFIED: the tests need over 1 s/);
  expect((await project.hook('Stop')).reason).toContain('test_sale');
});

test('a file is put back when keepgreen is interrupted in a run', async () => {
  const project = shop(doing(`${EMPTIES}\nopen("../began", "w")\nimport time; time.sleep(90)`));
  const checking = project.cli(['check']);
  await expect.poll(() => project.exists('../began'), { timeout: 60_000 }).toBe(true);
  checking.kill('SIGINT');
  await checking;
  expect(project.orders()).toBe('[(900,)]');
});

test('an env that names another file of the same name leaves this one guarded', async () => {
  const settings = JSON.stringify({ env: { DB: 'sqlite:////elsewhere/dev.sqlite3' } });
  const project = shop({ ...doing(EMPTIES), 'keepgreen.json': settings });
  await project.gate.apply(HARMLESS);
  expect(project.orders()).toBe('[(900,)]');
});

test("what another project's server writes during a run is not rolled back", async () => {
  const inWeb = Object.entries({ ...SHOP, 'conftest.py': 'import os\nos.system("sh ../server.sh")\n' });
  const write = `python3 -c '${connect('"../api/dev.sqlite3"')}; db.execute("create table if not exists saved (a)")'`;
  const project = gatedProject(
    {
      ...Object.fromEntries(inWeb.map(([name, text]) => [`web/${name}`, text])),
      '.gitignore': '*.sqlite3\n',
      'api/go.mod': 'module api\n',
      'server.sh': write,
    },
    { git: true },
  );
  project.shell(`cd web && ${write.replace('saved', 'first')}`);
  expect((await project.gate.apply({ ...HARMLESS, path: `web/${HARMLESS.path}` })).outcome).toBe('kept');
  expect(project.read('api/dev.sqlite3', 'latin1')).toContain('saved');
});

test("an edit that needs a column which the gate's own database lacks is not reverted", async () => {
  const settings = JSON.stringify({ env: { DB_PATH: './dev_keepgreen.sqlite3' } });
  const query = `import os\n${connect('os.environ["DB_PATH"]')}\ndef sale(cents): return db.execute("select 100 from orders").fetchone()[0]\n`;
  const project = shop({ 'keepgreen.json': settings, 'price.py': query }, 'dev_keepgreen.sqlite3');
  const { text } = await project.gate.apply({ path: 'price.py', oldText: '100', newText: 'price' });
  expect(text).toMatch(/^FLAGGED.*migration/s);
});
