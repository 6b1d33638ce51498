import { relative } from 'node:path';
import { followingRecipes } from '../../../src/runners/own-commands.ts';
import { python } from '../../../src/runners/python/runner.ts';
import { createProject, temporaryFolder } from '../../support/project.ts';
import { createJob, viewOf } from '../../support/runner.ts';

export const PYPROJECT = '[project]\nname = "shop"\nversion = "1.0"\n';
export const configured = (options = '') => `${PYPROJECT}\n[tool.pytest.ini_options]\n${options}\n`;

export const SHOP = {
  'pyproject.toml': configured(),
  'shop/__init__.py': '',
  'shop/price.py': 'def discount(cents, percent):\n    return cents - cents * percent // 100\n',
  'shop/cart.py': 'from shop import price\n\n\ndef total(a, b):\n    return price.discount(a + b, 10)\n',
  'tests/test_price.py': 'from shop import price\n\n\ndef test_discount():\n    assert price.discount(100, 0) == 100\n',
  'tests/test_cart.py': 'from shop import cart\n\n\ndef test_total():\n    assert cart.total(400, 600) == 900\n',
};

/** A project with its suite, whose runs share one cache. */
export function pythonProject(files, viewOptions = {}) {
  const project = createProject(files);
  const cache = temporaryFolder();
  const suites = (dir = '.') => followingRecipes(python).detect(project.path(dir), viewOf(project, viewOptions));
  const suite = () => suites()[0];
  return {
    ...project,
    suites,
    suite,
    run: (scope = { kind: 'all' }, options = {}) =>
      suite().run(scope, createJob({ cache, env: viewOptions.env, ...options })),
    /** What an edit of `name` selects: 'all', 'none' or the sorted units. */
    async select(name, change = { before: '', after: '' }, from = suite()) {
      const selection = await from.select([{ path: project.path(name), ...change }], createJob());
      return selection.kind === 'units' ? selection.units.toSorted() : selection.kind;
    },
    /** A failure or fault as one line, with its places. */
    describe({ file, line, message, origin, places = [] }) {
      const shown = [file && { file, line }, origin, ...places].filter(Boolean);
      const where = shown.map((place) => [relative(project.root, place.file), place.line].filter(Boolean).join(':'));
      return `${where.join(' > ')} ${message}`.trim();
    },
  };
}

export const statuses = (run) => Object.fromEntries(run.tests.map(({ name, status }) => [name, status]));
