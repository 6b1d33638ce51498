import { type Check, checksByTopic, type Project } from '../project.ts';

const SOURCE = `def total(cents):
    return cents - cents / 10


def weigh(grams):
    if grams > 5000:
        raise ValueError("parcel too heavy")
    return grams


def band(grams):
    return weigh(grams) // 1000


def postage(grams):
    return band(grams) * 200


def quote(grams):
    return postage(grams) + 100


def catalogue():
    return [f"item {n} " + ("sold out" if n == 999 else "in stock") for n in range(200)]


def half(cents):
    return cents / 2
`;

const pytest = (checks: readonly Check[]): string =>
  checks
    .map(({ name, call, expected }) => `\ndef test_${name}():\n    assert shop.${call} == ${expected}\n`)
    .join('\n');

const unittest = (checks: readonly Check[]): string =>
  `import unittest\n\n\nclass ShopTest(unittest.TestCase):${checks
    .map(
      ({ name, call, expected }) =>
        `\n    def test_${name}(self):\n        self.assertEqual(shop.${call}, ${expected})\n`,
    )
    .join('')}`;

export const PYTHON: Project[] = [
  python('pytest', 'python3 -m pytest', pytest, { 'pytest.ini': '[pytest]\npythonpath = .\n' }),
  python('unittest', 'python3 -m unittest', unittest, {
    Makefile: 'test:\n\tpython3 -m unittest\n',
    'pyproject.toml': '[project]\nname = "shop"\nversion = "1"\n',
    'tests/__init__.py': '',
  }),
];

function python(runner: string, command: string, write: typeof pytest, files: Project['files']): Project {
  const tests = checksByTopic((items) => `[${items}]`).map(([topic, checks]) => [
    `tests/test_${topic}.py`,
    `import shop\n${write(checks)}`,
  ]);
  return {
    runner,
    command,
    source: 'shop.py',
    files: { ...files, 'shop.py': SOURCE, ...Object.fromEntries(tests) },
    malformed: { oldText: '* 200', newText: '* * 200', line: '* 200', error: 'SyntaxError' },
  };
}
