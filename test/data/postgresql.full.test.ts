import { once } from 'node:events';
import { execa } from 'execa';
import { beforeAll, expect, test } from 'vitest';
import { edit, gatedProject } from '../support/gated.ts';
import { PASSWORD, startPostgresql } from '../support/postgresql.ts';
import { BREAKING, HARMLESS, INIT, initAtTerminal, SHOP } from './support.ts';

let server: Awaited<ReturnType<typeof startPostgresql>>;
let made = 0;
beforeAll(async () => {
  server = await startPostgresql();
  return server.stop;
});

/** It empties a table as soon as it is loaded. */
const CONFTEST = `import os, dotenv, psycopg
dotenv.load_dotenv(".env")
with psycopg.connect(os.environ["DATABASE_URL"]) as database:
    database.execute("delete from orders")
`;

function shop(more = {}, env = {}) {
  const name = `shop${++made}`;
  server.sql('postgres', `create database ${name}`);
  server.sql(name, "create table orders as select 900 as cents; create table alembic_version as select 'a1' as step");
  const dotenv = `DATABASE_URL=${server.url(name)}?connect_timeout=9\n`;
  const project = gatedProject({ ...SHOP, '.env': dotenv, 'conftest.py': CONFTEST, ...more }, { git: true, env });
  return { ...project, name, orders: () => server.sql(name, 'select count(*) from orders') };
}

test("nothing starts tests that share the person's database, and everyone is told", async () => {
  const project = shop({}, { KEEPGREEN_DAEMON: '1' });
  try {
    const init = await project.cli([...INIT, '--yes']);
    await project.hook('SessionStart');
    const applied = await project.cli(['apply', '--session', 's1'], { input: JSON.stringify(BREAKING) });
    const { systemMessage } = await project.hook('Stop');
    const [doctor, check] = [await project.cli(['doctor']), await project.cli(['check'])];
    expect([init.exitCode, doctor.exitCode]).toEqual([1, 1]);
    expect(init.stdout).toContain(`{ "env": { "DATABASE_URL": "\${DATABASE_URL}_keepgreen" } }`);
    expect(applied.stdout).toMatch(/^UNVERIFIED/);
    for (const text of [init.stdout, applied.stdout, systemMessage, doctor.stdout, check.stdout]) {
      expect(text).toContain(`PostgreSQL database ${project.name} (DATABASE_URL in .env)`);
      expect(text).not.toContain(PASSWORD);
    }
    expect(project.orders()).toBe('1');
  } finally {
    await project.cli(['daemon', 'stop']);
  }
});

test("init makes a database with the person's tables, on which a breaking edit is reverted, and renews it", async () => {
  const project = shop();
  const own = `${project.name}_keepgreen`;
  const { exitCode, stdout } = await initAtTerminal(project);
  expect([exitCode, stdout]).toEqual([0, expect.stringContaining('OK: tests pass')]);
  expect(project.read('keepgreen.json') + stdout).not.toContain(PASSWORD);
  expect(server.sql(own, 'select step from alembic_version')).toBe('a1');
  expect((await project.gate.apply(BREAKING)).outcome).toBe('reverted');

  server.sql(project.name, 'alter table orders add note text');
  await initAtTerminal(project, { Renew: 'y' });
  expect(server.sql(own, 'select count(note) from orders')).toBe('0');
  expect(project.orders()).toBe('1');
});

test('only a yes makes the data disposable', async () => {
  const project = shop();
  expect((await initAtTerminal(project, { 'of its own': 'n' })).exitCode).toBe(1);
  expect(project.orders()).toBe('1');
  expect((await initAtTerminal(project, { 'of its own': 'n', 'and empty': 'y' })).exitCode).toBe(0);
  expect(project.orders()).toBe('0');
});

test.each(['keepgreen.json', 'sub/keepgreen.json'])(
  'an agent that writes %s does not unlock the data',
  async (path) => {
    const inner = { 'sub/pytest.ini': '', 'sub/conftest.py': CONFTEST.replace('.env', '../.env'), 'sub/test_a.py': '' };
    const project = shop(path.startsWith('sub') ? inner : {});
    const call = {
      tool_name: 'Bash',
      tool_use_id: 'a',
      tool_input: { command: `cp ../yes ${path} && keepgreen check` },
    };
    await project.hook('PreToolUse', call);
    project.write(path, '{ "disposableData": true }');
    const check = await project.cli(['check'], { cwd: project.path(`${path}/..`) });
    expect(check.stdout).toMatch(/^UNVERIFIED.*database/);
    await project.hook('PostToolUse', call);
    await project.hook('PostToolBatch', { tool_calls: [call] });
    expect((await project.gate.apply(HARMLESS)).outcome).toBe('unverified');
    await project.hook('Stop');
    expect(project.orders()).toBe('1');
  },
);

test('a change that gives the tests their own database is not tried against the bytes from before it', async () => {
  const project = shop();
  const own = edit('conftest.py', CONFTEST, 'import os\nos.environ["DATABASE_URL"] = "sqlite://"\n');
  expect((await project.gate.apply([own, BREAKING])).outcome).toBe('flagged');
  expect(project.orders()).toBe('1');
});

const MANAGE = `import os, sys
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "settings")
from django.core.management import execute_from_command_line
execute_from_command_line(sys.argv)
`;
const DJANGO_TEST = `from django.db import connection
from django.test import TestCase
import price


class Prices(TestCase):
    def test_sale(self):
        connection.cursor().execute("select 1")
        self.assertEqual(price.sale(200), 100)
`;

function django(more) {
  const name = `site${++made}`;
  for (const one of [name, `test_${name}`]) {
    server.sql('postgres', `create database ${one}`);
    server.sql(one, 'create table orders as select 900 as cents');
  }
  const database = {
    ENGINE: 'django.db.backends.postgresql',
    NAME: name,
    USER: 'shop',
    PASSWORD,
    HOST: '127.0.0.1',
    PORT: server.port,
  };
  const settings = `SECRET_KEY = "x"\nDATABASES = {"default": ${JSON.stringify(database)}}\n`;
  const { 'pytest.ini': _, ...rest } = SHOP;
  const files = { ...rest, 'manage.py': MANAGE, 'settings.py': settings, 'test_price.py': DJANGO_TEST, ...more };
  return { ...gatedProject(files, { git: true }), name };
}

test.each([
  ['manage.py', {}],
  ['pytest-django', { 'pytest.ini': '[pytest]\nDJANGO_SETTINGS_MODULE = settings\naddopts = --reuse-db\n' }],
  ['a script', { 'keepgreen.json': '{ "testCommand": "sh run.sh" }', 'run.sh': 'python3 manage.py test --noinput\n' }],
])("under %s, the person's test database is neither dropped nor needed", async (_, files) => {
  const project = django(files);
  const kept = `test_${project.name}`;
  // PostgreSQL refuses to drop a database while the person's own run is connected to it.
  const theirs = execa('psql', ['-X', server.url(kept), '-At'], { reject: false });
  theirs.stdin.write('select 1;\n');
  await once(theirs.stdout, 'data');
  expect((await project.gate.apply(BREAKING)).outcome).toBe('reverted');
  theirs.stdin.end();
  await theirs;
  expect((await project.gate.apply(HARMLESS)).outcome).toBe('kept');
  expect(server.sql(kept, 'select cents from orders')).toBe('900');
  expect(server.sql('postgres', `select datname from pg_database where datname like '${kept}%'`)).toBe(kept);
});

test("Django's migrations run once for several edits, and leave no database on the server", async () => {
  const sql = "create table rates (id serial, label text); insert into rates (label) values ('50%')";
  const project = django({
    'rates/__init__.py': '',
    'rates/migrations/__init__.py': '',
    'rates/migrations/0001_rates.py': `from django.contrib.postgres.operations import HStoreExtension\nfrom django.db import migrations\n\n\nclass Migration(migrations.Migration):\n    operations = [HStoreExtension(), migrations.RunSQL("${sql}"), migrations.RunPython(lambda *_: open("../migrating.log", "a").write("x"))]\n`,
    'test_price.py': DJANGO_TEST.replace(
      'connection.cursor().execute("select 1")',
      `cursor = connection.cursor()
        cursor.execute("insert into rates (label) values ('new')")
        cursor.execute("select * from rates order by id")
        self.assertEqual(cursor.fetchall(), [(1, "50%"), (2, "new")])
        cursor.execute("select 'a=>b'::hstore")
        self.assertEqual(cursor.fetchone(), ({"a": "b"},))`,
    ),
    'test_other.py': DJANGO_TEST.replace('price.sale(200)', '100').replace('import price', ''),
  });
  project.write('settings.py', `${project.read('settings.py')}INSTALLED_APPS = ["django.contrib.postgres", "rates"]\n`);
  await project.gate.check();
  expect((await project.gate.apply(HARMLESS)).text).toContain('OK: tests pass');
  expect(project.read('../migrating.log')).toBe('x');
  expect(server.sql('postgres', `select count(*) from pg_database where datname like '%${project.name}%'`)).toBe('2');
});

test("a plain unittest test that is picked alone does not get Django's real database", async () => {
  const plain = DJANGO_TEST.replace('django.test', 'unittest').replace('select 1', 'drop table if exists orders');
  const project = django({
    'test_price.py': plain,
    'test_other.py': DJANGO_TEST.replace('price.sale(200)', '100').replace('import price', ''),
  });
  await project.cli(['check']);
  expect((await project.gate.apply(BREAKING)).outcome).toBe('reverted');
  expect(server.sql(project.name, 'select cents from orders')).toBe('900');
});
