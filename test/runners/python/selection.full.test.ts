import { expect, it } from 'vitest';
import { configured, PYPROJECT, pythonProject, SHOP } from './support.ts';

const [CART, PRICE, RATE] = ['tests/test_cart.py', 'tests/test_price.py', 'tests/test_rate.py'];

it('selects the tests that import a file, however far away', async () => {
  const project = pythonProject({ ...SHOP, [RATE]: '# import shop.cart\n"""\nimport shop.cart\n"""\n' });
  expect(await project.select('shop/cart.py')).toEqual([CART]);
  expect(await project.select('shop/price.py')).toEqual([CART, PRICE]);
  expect(await project.select('shop/__init__.py')).toEqual([CART, PRICE]);
  expect(await project.select(PRICE)).toEqual([PRICE]);
});

it.each(
  Object.entries({
    'a list in brackets': { [RATE]: 'from shop import (\n    price,  # (\n    cart as c,\n)\n' },
    'a continued line': { [RATE]: 'import os, \\\n    shop.cart\n' },
    'an import inside a statement': { [RATE]: 'def test():\n    if True: import os; from shop.cart import total\n' },
    'a star': { [RATE]: 'from shop import *\n' },
    'a relative import': { [RATE]: 'import shop.deep.a\n', 'shop/deep/a.py': 'from .. import cart\n' },
    "a package's __init__": { [RATE]: 'import shop.deep.a\n', 'shop/deep/__init__.py': 'from ..cart import total\n' },
    'a src layout': { [RATE]: 'from till import pay\n', 'src/till/pay.py': 'import shop.cart\n' },
    'a helper beside the test': { [RATE]: 'import helpers\n', 'tests/helpers.py': 'import shop.cart\n' },
    'mock.patch': { [RATE]: 'patch("shop.cart.total")\n' },
    pytest_plugins: { [RATE]: 'pytest_plugins = ["tills"]\n', 'tills.py': 'import shop.cart\n' },
    'a dynamic import': { [RATE]: 'import importlib\nimportlib.import_module(name)\n' },
    'a subprocess': { [RATE]: 'from subprocess import run\n' },
    'a read inside an f-string': { [RATE]: 'text = f"{open(name).read()}"\n' },
  }),
)('follows %s', async (_, files) => {
  expect(await pythonProject({ ...SHOP, ...files }).select('shop/cart.py')).toEqual([CART, RATE]);
});

it('gives what a conftest.py imports to the tests below it', async () => {
  const project = pythonProject({ ...SHOP, 'tests/a/conftest.py': 'import shop.cart\n', 'tests/a/b/test_c.py': '' });
  expect(await project.select('shop/cart.py')).toEqual(['tests/a/b/test_c.py', CART]);
});

it.each([configured('addopts = "-p shop.cart"'), `${PYPROJECT}[project.entry-points.pytest11]\nshop = "shop.cart"\n`])(
  'gives a plugin to every test',
  async (manifest) => {
    expect(await pythonProject({ ...SHOP, 'pyproject.toml': manifest }).select('shop/cart.py')).toEqual([CART, PRICE]);
  },
);

it('knows test files by python_files, and leaves out excluded ones', async () => {
  const checks = { 'check_a.py': 'import shop.cart\n', 'check_b.py': 'import shop.cart\n' };
  const files = { ...SHOP, ...checks, 'pyproject.toml': configured('python_files = "check_*.py"') };
  expect(await pythonProject(files, { excludeTests: ['check_b.py'] }).select('shop/cart.py')).toEqual(['check_a.py']);
});

it.each([
  ['a manifest', 'pyproject.toml', {}],
  ['a conftest.py', 'tests/conftest.py', { 'tests/conftest.py': '' }],
  ['a data file', 'shop/rates.md', { 'shop/rates.md': '' }],
  ['a deleted file', 'shop/gone.py', {}],
  ['a module that nothing seems to import', 'shop/tasks.py', { 'shop/tasks.py': '' }],
  ['a project with doctests', 'shop/cart.py', { 'pyproject.toml': configured('addopts = "--doctest-modules"') }],
  ['a project with its own collector', 'shop/cart.py', { 'conftest.py': 'def pytest_collect_file(parent): pass\n' }],
  ['a Django project', 'shop/cart.py', { 'manage.py': '' }],
])('runs everything for %s', async (_, changed, files) => {
  expect(await pythonProject({ ...SHOP, ...files }).select(changed)).toBe('all');
});

it('runs nothing for prose or a new module, unless a test reads the disk', async () => {
  const project = pythonProject({ ...SHOP, 'README.md': '', 'shop/new.py': '' });
  expect(await project.select('README.md')).toBe('none');
  expect(await project.select('shop/new.py', { after: '' })).toBe('none');
  project.write(RATE, 'Path(name).read_text()\n');
  expect(await project.select('README.md')).toEqual([RATE]);
});

it.each([
  ['pyproject.toml', (folder) => `[tool.setuptools.package-dir]\n"" = "src"\nstore = "${folder}"\n`],
  ['setup.py', (folder) => `setup(package_dir={"": "src", "store": "${folder}"})\n`],
  ['setup.cfg', (folder) => `[options]\npackage_dir =\n    = src\n    store = ${folder}\n`],
])('runs everything when %s installs a package under another name than its folder', async (name, mapping) => {
  const project = pythonProject({ ...SHOP, [name]: mapping('shop') });
  expect(await project.select('shop/cart.py')).toBe('all');
  project.write(name, mapping('lib/store'));
  expect(await project.select('shop/cart.py')).toEqual(['tests/test_cart.py']);
});
