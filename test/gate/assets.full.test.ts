// Stylesheets, templates and SQL, in suites that are slower than the wait.

import { expect, test } from 'vitest';
import { edit, gatedProject } from '../support/gated.ts';

const SETTINGS = { 'keepgreen.json': '{ "mode": "steps", "waitSeconds": 0.2 }' };
const slowSpec = (head, body = '') =>
  `import fs from 'node:fs';\nimport { expect, test } from 'vitest';\n${head}\ntest('waits', async () => {\n  fs.appendFileSync('../runs', 'x');\n  await new Promise((done) => setTimeout(done, 500));\n  ${body}\n});\n`;
const slowCase = (body) =>
  `import time\nfrom django.template.loader import render_to_string\nfrom django.test import SimpleTestCase\n\nclass Pages(SimpleTestCase):\n    def test_waits(self):\n        open("../runs", "a").write("x")\n        time.sleep(0.5)\n        ${body}\n`;

const VITEST = {
  'package.json': '{ "type": "module", "scripts": { "test": "vitest run" } }',
  'vitest.config.js': 'export default { test: { css: true } };\n',
  'src/main.js': "import './page.css';\n",
  'src/page.css': 'p { order: 1 }\n',
  'src/button.css': "@import './colours.css';\n",
  'src/colours.css': 'b { order: 1 }\n',
  'db/seed.sql': 'select 1;\n',
  'db/total.sql': 'select 1;\n',
  'a.test.js': slowSpec(''),
  'b.test.js': slowSpec(
    "import './src/button.css';",
    "expect(fs.readFileSync('db/total.sql', 'utf8')).toContain('select');",
  ),
};

test("keepgreen's own reading of a stylesheet is no test's", async () => {
  const { gate } = gatedProject({
    'package.json': VITEST['package.json'],
    'vitest.config.js': "export default { resolve: { alias: { '@': './src' } } };\n",
    'src/index.js': "import './page.css';\n",
    'src/page.css': VITEST['src/page.css'],
    'a.test.js': "import { test } from 'vitest';\ntest('passes', () => {});\n",
  });
  expect((await gate.apply(edit('src/page.css', '1', '2'))).text).toMatch(/^UNVERIFIED: no test loads src\/page.css/);
});

const DJANGO = {
  'manage.py':
    'import os, sys\nos.environ["DJANGO_SETTINGS_MODULE"] = "settings"\nfrom django.core.management import execute_from_command_line\nexecute_from_command_line(sys.argv)\n',
  'settings.py':
    'SECRET_KEY = "x"\nTEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "DIRS": ["templates"]}]\n',
  'templates/base.html': '<link href="site.css">1\n',
  'templates/home.html': '{% extends "base.html" %}\n',
  'templates/about.html': '{% extends "base.html" %}1\n',
  'static/site.css': 'p { order: 1 }\n',
  'test_a.py': slowCase('pass'),
  'test_b.py': slowCase('render_to_string("home.html")'),
};

test.each([
  ['vitest', VITEST, ['src/page.css', 'db/seed.sql'], ['src/colours.css', 'db/total.sql']],
  ['Django', DJANGO, ['templates/about.html', 'static/site.css'], ['templates/base.html']],
])('under %s, only a file that no test loads gets that answer, with no run', async (_, files, unloaded, loaded) => {
  const { gate, read } = gatedProject({ ...SETTINGS, ...files });
  await gate.check();
  for (const path of unloaded)
    expect.soft((await gate.apply(edit(path, '1', '2'))).text).toContain(`UNVERIFIED: no test loads ${path}.`);
  expect.soft(read('../runs')).toBe('xx');
  for (const path of loaded) {
    await gate.check();
    expect((await gate.apply(edit(path, '1', '2'))).text).toMatch(/^(OK|SO FAR)/);
  }
  await gate.stop();
});

test('while a test may read anything, the answer is not that the nearest tests pass', async () => {
  const opaque = { 'test_b.py': slowCase('__import__("subprocess").run(["cat", "static/site.css"])') };
  const { gate } = gatedProject({ ...SETTINGS, ...DJANGO, ...opaque });
  await gate.check();
  expect((await gate.apply(edit('templates/about.html', '1', '2'))).text).toMatch(
    /^SO FAR: no test has loaded templates\/about\.html yet; 1 more is running/,
  );
  await gate.stop();
});
