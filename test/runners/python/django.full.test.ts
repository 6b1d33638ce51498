// Runs of a part load the database that an earlier run has migrated, unless the migrations could now make another.

import { expect, it, onTestFinished } from 'vitest';
import { pythonProject, statuses } from './support.ts';

const MIGRATION = 'shop/migrations/0001_rates.py';
const SITE = {
  'manage.py':
    'import os\nos.environ["DJANGO_SETTINGS_MODULE"] = "settings"\nfrom django.core.management import *\nexecute_from_command_line()\n',
  'settings.py': `SECRET_KEY = "x"
INSTALLED_APPS = ["shop", "plain"]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
RATE = 0
try:
    from local_settings import *
except ImportError:
    pass
`,
  'plain/__init__.py': '',
  'plain/models.py':
    'from django.db import models\n\n\nclass Note(models.Model):\n    id = models.AutoField(primary_key=True)\n',
  'shop/__init__.py': '',
  'shop/price.py': 'BASE = 0\n\n\ndef start():\n    return 0\n\n\ndef sale(cents):\n    return cents // 2\n',
  'shop/seeds/first.txt': '0',
  'shop/migrations/__init__.py': '',
  [MIGRATION]: `import glob, os, sqlite3
from django.conf import settings
from django.db import migrations
from shop import price


def seed(apps, editor):
    print("migrating")
    sqlite3.connect(":memory:").close()
    seeds = sum(int(open(path).read()) for path in glob.glob("shop/seeds/*"))
    total = price.BASE + price.start() + settings.RATE + seeds + int(os.getenv("RATE", 0))
    editor.execute(f"create table rates as select {total} + 0 as total")


class Migration(migrations.Migration):
    operations = [migrations.RunPython(seed)]
`,
  'shop/test_price.py': `from django.db import connection
from django.test import TransactionTestCase
from plain.models import Note
from shop import price


class Prices(TransactionTestCase):
    def test_rate(self):
        cursor = connection.cursor()
        self.assertEqual(cursor.execute("select total from rates").fetchall(), [(0,)])
        cursor.execute("update rates set total = 7")
        Note.objects.create()
        self.assertEqual(price.sale(4), 2)
`,
};

async function migratedSite(files = {}) {
  const warmProcesses = new Map();
  onTestFinished(() => Promise.all([...warmProcesses.values()].map((warm) => warm.stop())));
  const project = pythonProject({ ...SITE, ...files });
  /** The one test's status, and how often the migrations ran. */
  async function run(scope, options = {}) {
    const lines = [];
    const job = { warmProcesses, mayRecordCoverage: true, log: (line) => lines.push(line), ...options };
    const results = await project.run(scope, job);
    expect(results.probeFailure).toBeUndefined();
    return {
      results,
      seen: [...Object.values(statuses(results)), lines.filter((line) => /migrating$/.test(line)).length],
    };
  }
  const part = { kind: 'units', units: ['shop/test_price.py'] };
  expect((await run({ kind: 'all' })).seen).toEqual(['passed', 1]);
  return { ...project, run, part, runPart: async (options = {}) => (await run(part, options)).seen };
}

it.each([
  ['manage.py', {}],
  ['pytest-django', { 'pytest.ini': '[pytest]\nDJANGO_SETTINGS_MODULE = settings\naddopts = -s\n' }],
])('under %s, an edit of a test, or of a function that no migration enters, runs no migration', async (_, files) => {
  const site = await migratedSite(files);
  site.replace('shop/price.py', 'cents // 2', 'cents >> 1');
  site.replace('shop/test_price.py', 'class Prices', 'import os\nclass Prices');
  const { seen, results } = await site.run(site.part);
  expect(seen).toEqual(['passed', 0]);
  expect(results.shared).toContain(`${site.path('shop/price.py')} start`);
  site.replace('shop/price.py', 'cents >> 1', 'cents');
  expect((await site.runPart())[0]).toBe('failed');
  expect((await site.run({ kind: 'all' })).seen).toEqual(['failed', 1]);
});

it('migrates anew after each kind of change that the migrations can see', async () => {
  const site = await migratedSite();
  const added = `from django.db import migrations\nclass Migration(migrations.Migration):\n    dependencies = [("shop", "0001_rates")]\n`;
  const changes = {
    migration: () => site.replace(MIGRATION, '} + 0', '} - 0'),
    'new migration': () => site.write('shop/migrations/0002_more.py', added),
    function: () => site.replace('shop/price.py', 'return 0', 'return 1 - 1'),
    constant: () => site.replace('shop/price.py', 'BASE = 0', 'BASE = 1 - 1'),
    'new settings': () => site.write('local_settings.py', 'RATE = False\n'),
    model: () => site.replace('plain/models.py', 'True)', 'True)\n    size = models.IntegerField(default=1)'),
    'read file': () => site.write('shop/seeds/first.txt', '00'),
    'listed folder': () => site.write('shop/seeds/second.txt', '0'),
  };
  for (const [name, change] of Object.entries(changes)) {
    change();
    // Without a server, no run is repeated for a library that was imported too early.
    expect([name, ...(await site.runPart({ warmProcesses: undefined }))]).toEqual([name, 'passed', 1]);
  }
  expect(await site.runPart({ warmProcesses: undefined })).toEqual(['passed', 0]);
  expect(await site.runPart({ warmProcesses: undefined, env: { RATE: '1' } })).toEqual(['failed', 1]);
});

it.each([
  ['writes a file', 'open("made", "a").write("x")', 'assert open("made").read() == "xxx"'],
  ['changes its process', 'price.is_seeded = True', 'assert price.is_seeded'],
])('gives the results of a plain run where a migration %s', async (_, effect, check) => {
  const site = await migratedSite({ [MIGRATION]: SITE[MIGRATION].replace('print(', `${effect}; print(`) });
  await site.runPart({ warmProcesses: undefined });
  site.write('shop/test_price.py', `${SITE['shop/test_price.py']}        ${check}\n`);
  expect(await site.runPart({ warmProcesses: undefined })).toEqual(['passed', 1]);
});

it('keeps no copy of a database in which a migration has stored a secret', async () => {
  const site = await migratedSite();
  site.replace(MIGRATION, 'as total"', `as total, 'sk-secret' as token"`);
  const options = { warmProcesses: undefined, maskWith: () => (text) => text.replaceAll('sk-secret', '***') };
  await site.runPart(options);
  expect(await site.runPart(options)).toEqual(['passed', 1]);
});

it('keeps Django imported', async () => {
  const site = await migratedSite({
    'manage.py': `import sys\nopen("ahead.log", "w").write(str("django.db.models" in sys.modules))\n${SITE['manage.py']}`,
  });
  await site.runPart();
  expect([await site.runPart(), site.read('ahead.log')]).toEqual([['passed', 0], 'True']);
});
