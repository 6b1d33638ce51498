// biome-ignore-all lint/suspicious/noTemplateCurlyInString: settings refer to variables in this way
import { expect, test } from 'vitest';
import { dataOf, mustRunInForeground, whyDataForbids } from '../../src/gate/plan/suite-data.ts';
import { gatedProject } from '../support/gated.ts';
import { plan } from './support.ts';

const URL = 'postgresql://me:p@ss/w@localhost/shop';
const DOTENV = { '.env': `DATABASE_URL=${URL}\n` };
const PARTS = { '.env': 'POSTGRES_SERVER=localhost\nPOSTGRES_PORT=5432\nPOSTGRES_DB=shop\nPOSTGRES_USER=me\n' };
const PYTHON = { 'pytest.ini': '', 'requirements.txt': 'psycopg\npymongo\nredis\n' };
const APP = { ...PYTHON, ...DOTENV };
const node = (more = {}) => JSON.stringify({ scripts: { test: 'vitest' }, dependencies: { pg: '8' }, ...more });
const NODE = { 'package.json': node() };
const DJANGO = { 'manage.py': '', 'requirements.txt': 'django\n', ...DOTENV };
const railsWith = (name) => ({
  Gemfile: "gem 'rails'\n",
  'config/application.rb': '',
  'config/database.yml': `default: &default\n  adapter: postgresql\n  pool: <%= 5 %>\ndevelopment:\n  database: shop\n\ntest:\n  database: ${name}\n`,
  'test/a_test.rb': '',
});
const laravelWith = (settings) => ({
  artisan: '',
  'composer.json': '{ "require": { "laravel/framework": "12" } }',
  '.env': 'DB_CONNECTION=mysql\nDB_HOST=127.0.0.1\nDB_DATABASE=shop\nREDIS_HOST=127.0.0.1\n',
  'phpunit.xml': `<phpunit><php>\n${settings}\n</php></phpunit>`,
  'config/database.php': "<?php return ['database' => env('DB_DATABASE'), 'host' => env('REDIS_HOST')];",
  'tests/ATest.php': '',
});
const SPRING = {
  'pom.xml': '<project><artifactId>spring-boot-starter-data-jpa</artifactId></project>',
  'src/main/resources/application.properties': 'spring.datasource.url=${DB:jdbc:postgresql://localhost:5432/shop}\n',
  'src/test/java/ATest.java': '@SpringBootTest class ATest {}',
};
const env = (variables) => ({ 'keepgreen.json': JSON.stringify({ env: variables }) });

async function suiteOf(files, variables = {}) {
  const { suites } = await plan(gatedProject(files, { env: variables, git: true }));
  expect(suites.length).toBeGreaterThan(0);
  return suites.at(-1) as (typeof suites)[number];
}

test.each<[string, object, object?]>([
  ['a URL in .env', APP],
  [
    'a Flask project with a manage.py',
    { ...APP, 'manage.py': 'import flask', Makefile: 'test:\n\tpython manage.py test\n' },
  ],
  [
    'a command that only passes the variable on',
    { ...APP, 'keepgreen.json': '{ "testCommand": "DATABASE_URL=$DATABASE_URL pytest" }' },
  ],
  [
    'a variable for tests that is not set',
    {
      ...NODE,
      ...DOTENV,
      'vitest.setup.js': 'process.env.DATABASE_URL = process.env.TEST_DATABASE_URL ?? process.env.DATABASE_URL;',
    },
  ],
  [
    'one test in memory, beside one that is not',
    { ...APP, 'test_a.py': 'connect(":memory:")', 'test_b.py': 'db.drop_all()' },
  ],
  ['an ignored .env.local', { ...PYTHON, '.gitignore': '.env*', '.env.local': DOTENV['.env'] }],
  ['host, port and name', { ...PYTHON, ...PARTS }],
  ['.env above the suite', { ...DOTENV, 'api/pytest.ini': '', 'api/db.py': 'os.environ["DATABASE_URL"]' }],
  ['.env below the suite', { ...PYTHON, 'api/.env': DOTENV['.env'], 'api/config.py': '' }],
  ['the environment', PYTHON, { DATABASE_URL: URL }],
  ["libpq's variables", PYTHON, { PGDATABASE: 'shop' }],
  ['MongoDB', { ...PYTHON, '.env': 'MONGO_URI=mongodb+srv://a:b@cluster.example.com/shop?w=1' }],
  ['Redis', { ...PYTHON, '.env': 'REDIS_URL=redis://localhost/shop' }],
  [
    "Go's form for MySQL",
    { 'go.mod': 'module a\nrequire github.com/go-sql-driver/mysql v1', '.env': 'DSN=a:b@tcp(db:3306)/shop' },
  ],
  ['a SQLite file', { ...PYTHON, '.env': 'DATABASE_URL=sqlite:///./shop', shop: '' }],
  ['a default in the code', { ...PYTHON, 'app/config.py': `URL = os.getenv("DATABASE_URL", "${URL}")` }],
  ['a knexfile', { ...NODE, 'knexfile.js': "module.exports = { client: 'pg', connection: { database: 'shop' } };" }],
  [
    "a sibling package's database",
    {
      'db/package.json': '{ "name": "@a/db", "dependencies": { "prisma": "6" } }',
      'db/.env': DOTENV['.env'],
      'web/package.json': node({ dependencies: { '@a/db': 'workspace:*' } }),
    },
  ],
  ['a .env.test that nothing loads', { ...APP, '.env.test': `DATABASE_URL=${URL}_test` }],
  ['a .env.test with the same database', { ...APP, '.env.test': DOTENV['.env'], 'conftest.py': 'load(".env.test")' }],
  [
    'a .env.test under the environment',
    { ...PYTHON, '.env.test': `DATABASE_URL=${URL}_test`, 'conftest.py': 'load(".env.test")' },
    { DATABASE_URL: URL },
  ],
  ["a default of the tests' that .env replaces", { ...APP, 'conftest.py': `os.getenv("DATABASE_URL", "${URL}_test")` }],
  ['a TEST_DATABASE_URL that nothing reads', { ...PYTHON, '.env': `${DOTENV['.env']}TEST_DATABASE_URL=${URL}_test` }],
  [
    'one test in memory, beside a shared fixture',
    { ...APP, 'conftest.py': 'from app import engine', 'test_a.py': 'connect(":memory:")' },
  ],
  ['env for another variable', { ...APP, ...env({ DB_URL: `${URL}_gate` }) }],
  ['env with the same database', { ...APP, ...env({ DATABASE_URL: 'postgres://other@127.0.0.1:5432/shop?a=b' }) }],
  ['env with an empty value', { ...APP, ...env({ DATABASE_URL: '${UNSET}' }) }],
  [
    'env that .env is loaded over',
    { ...APP, 'app.py': 'load_dotenv(override=True)', ...env({ DATABASE_URL: `${URL}_gate` }) },
  ],
  [
    'env for a URL that is a constant',
    { ...PYTHON, 'db.py': `DATABASE_URL = "${URL}"`, ...env({ DATABASE_URL: `${URL}_gate` }) },
  ],
  ['Django under pytest, without pytest-django', { ...DJANGO, 'pytest.ini': '' }],
  [
    'pytest-django, told to use the database that is there',
    { ...DJANGO, 'requirements.txt': 'pytest-django', 'conftest.py': 'def django_db_setup():\n    pass' },
  ],
  ['Rails with DATABASE_URL, which goes before database.yml', { ...railsWith('shop_test'), ...DOTENV }],
  ['Rails with one database for both', railsWith('shop')],
  ['Laravel without a database in phpunit.xml', laravelWith('<!-- <env name="DB_DATABASE" value=":memory:"/> -->')],
  ['Spring with a server in application.properties', SPRING],
])('the person is asked about %s', async (_, files, variables = {}) => {
  const obstacle = whyDataForbids(await suiteOf(files, variables));
  expect(obstacle).toMatchObject({ kind: 'shared-data', database: { name: 'shop' } });
  expect(JSON.stringify(obstacle)).not.toMatch(/p@ss|ss\/w/);
});

test.each<[string, object, object?]>([
  ['disposableData', { ...APP, 'keepgreen.json': '{ "disposableData": true }' }],
  ['env with another name', { ...APP, ...env({ DATABASE_URL: '${DATABASE_URL}_gate' }) }],
  ['env with another port', { ...PYTHON, ...PARTS, ...env({ POSTGRES_PORT: '5433' }) }],
  [
    'env for the variable that the code reads',
    {
      ...PYTHON,
      '.env': DOTENV['.env'] + PARTS['.env'],
      'app.py': 'database_url: str',
      ...env({ DATABASE_URL: 'sqlite://' }),
    },
  ],
  [
    'env for a default in the code',
    { ...PYTHON, 'config.py': `os.getenv(\n  "DATABASE_URL",\n  "${URL}")`, ...env({ DATABASE_URL: `${URL}_gate` }) },
  ],
  ['env for Spring', { ...SPRING, ...env({ SPRING_DATASOURCE_URL: 'jdbc:postgresql://localhost/gate' }) }],
  ['a library, with a database in the environment', { 'pytest.ini': '' }, { DATABASE_URL: URL, PGHOST: 'localhost' }],
  [
    "a front end, beside the back end's .env",
    { ...DOTENV, 'api/requirements.txt': 'psycopg', 'web/package.json': node({ dependencies: {} }) },
  ],
  [
    'an example of .env, and one for production',
    { ...PYTHON, '.env.example': DOTENV['.env'], '.env.production': DOTENV['.env'] },
  ],
  [
    'other services',
    { ...PYTHON, '.env': 'SMTP_HOST=localhost\nAPI_URL=http://localhost/shop\nPROJECT_NAME=shop\nDB_POOL=5' },
  ],
  [
    'a bare scheme, or a template',
    { ...PYTHON, 'config.py': 'url.replace("postgres://", f"postgresql://{host}/{name}")' },
  ],
  [
    'a name that the settings change for tests',
    { ...NODE, ...DOTENV, 'config.js': "env.DATABASE_URL + (isTest ? '-test' : '')" },
  ],
  [
    "a variable in the project's test script",
    { ...APP, 'scripts/test.sh': `set -e\nDATABASE_URL=${URL}_test pytest "$@"\n` },
  ],
  ['a URL in a comment', { ...PYTHON, 'config.py': `# URL = "${URL}"` }],
  ['a SQLite file that is not there', { ...PYTHON, '.env': 'DATABASE_URL=sqlite:///shop.db' }],
  ['a database in memory', { ...APP, 'tests/conftest.py': 'engine = create_engine("sqlite://")' }],
  ['one in a temporary folder', { ...APP, 'conftest.py': 'os.environ["DATABASE_URL"] = url_in(tmp_path)' }],
  ['one in a container', { ...APP, 'conftest.py': 'from testcontainers.postgres import PostgresContainer' }],
  [
    "one that only the tests' settings name",
    { ...PYTHON, 'conftest.py': `connect("${URL}")`, '.env.test': DOTENV['.env'] },
  ],
  [
    'a .env.test that the script loads',
    {
      ...DOTENV,
      '.env.test': `DATABASE_URL=${URL}_test`,
      'package.json': node({ scripts: { test: 'dotenv -e .env.test vitest' } }),
    },
  ],
  [
    'a variable in the script',
    { ...DOTENV, 'package.json': node({ scripts: { test: `DATABASE_URL=${URL}_test vitest` } }) },
  ],
  [
    'a TEST_DATABASE_URL that the tests read',
    {
      ...PYTHON,
      '.env': `${DOTENV['.env']}TEST_DATABASE_URL=${URL}_test`,
      'conftest.py': 'os.environ["TEST_DATABASE_URL"]',
    },
  ],
  [
    'a knexfile with a section for tests',
    {
      ...NODE,
      'knexfile.js': "x = { development: { client: 'pg', database: 'shop' },\n test: { database: 'shop_test' } };",
    },
  ],
  [
    'Django',
    {
      ...DJANGO,
      '.env': `${DOTENV['.env']}REDIS_URL=redis://localhost`,
      'app/settings.py': 'env("DATABASE_URL"), env("REDIS_URL")',
    },
  ],
  ['pytest-django', { ...DJANGO, 'pytest.ini': '[pytest]\nDJANGO_SETTINGS_MODULE = settings' }],
  ['Rails', { ...railsWith('shop_test'), '.env': 'DB_HOST=localhost\nREDIS_URL=redis://localhost' }],
  ['Laravel', laravelWith('<env name="DB_DATABASE" value=":memory:"/>')],
  ['Spring with an embedded database', { ...SPRING, 'src/test/resources/application.yml': 'url: jdbc:h2:mem:a' }],
  ['Spring with Testcontainers', { ...SPRING, 'src/test/java/Db.java': 'import org.testcontainers.Container;' }],
  [
    'Spring with a server in a profile',
    {
      ...SPRING,
      'src/main/resources/application.properties': '',
      'src/main/resources/application-mysql.properties': 'url=jdbc:mysql://localhost/shop',
    },
  ],
])('nobody is asked about %s', async (_, files, variables = {}) => {
  expect(whyDataForbids(await suiteOf(files, variables))).toBeUndefined();
});

test.each<[string, object, boolean]>([
  ['its own database on a server', { ...APP, ...env({ DATABASE_URL: `${URL}_gate` }) }, true],
  ["Rails' test database", railsWith('shop_test'), true],
  ["a server that the tests' settings name", { ...PYTHON, 'conftest.py': `connect("${URL}_test")` }, true],
  ['a fixed port', { ...NODE, 'a.test.js': 'server.listen(3000);' }, true],
  ['a container', { Makefile: 'test:\n\tdocker compose up -d\n\t./check\n' }, true],
  ['any free port', { ...NODE, 'a.test.js': 'server.listen(0);', 'main.js': 'server.listen(3000);' }, false],
  ['a database in memory', { ...APP, 'conftest.py': 'create_engine("sqlite://")' }, false],
  ["Django's test database", DJANGO, false],
])('a suite with %s keeps out of the background: %#', async (_, files, expected) => {
  expect(mustRunInForeground(await suiteOf(files))).toBe(expected);
});

test("copies are kept of the person's SQLite files, and not of tools', tests' or Django's", async () => {
  const database = 'SQLite format 3\0'.padEnd(512, '\0');
  const names = ['dev.db', 'orders', 'instance/a/app.sqlite', 'db.sqlite3', 'test.db', '.coverage', '.mypy_cache/a.db'];
  const files = Object.fromEntries(names.map((name) => [name, database]));
  const ignored = {
    '.gitignore': '*.db\n*.sqlite3\norders\ninstance\n.coverage\n.mypy_cache\n',
    'Thumbs.db': ' '.repeat(512),
  };
  const planned = await suiteOf({
    'manage.py': 'import django',
    'settings.py': 'DATABASES = {"default": {"NAME": BASE / "db.sqlite3"}}\nHUEY = {"filename": "dev.db"}',
    ...files,
    ...ignored,
  });
  const guarded = dataOf(planned).guarded.map((path) => path.slice(planned.suite.root.length + 1));
  expect(guarded.sort()).toEqual(['dev.db', 'instance/a/app.sqlite', 'orders']);
});
