import { expect, it } from 'vitest';
import { configured, pythonProject } from './support.ts';

function outline(name, source, options = '') {
  const project = pythonProject({ 'pyproject.toml': configured(options) });
  const { tests, regions } = project.suite().outline(project.path(name), source);
  return {
    tests: tests.map((test) => `${test.name} ${test.from}-${test.to}`),
    regions: regions.map(({ from, to }) => `${from}-${to}`),
  };
}

const TESTS = `import pytest

@pytest.mark.parametrize(
    "n", [1],
)
def test_text(n):
    def test_inner(): pass
# a comment at the margin
    assert """
def test_quoted(): pass
"""

class TestCart:
    def helper(self): pass

    async def test_unclosed(self):
        total(1,

    def test_last(self): pass
`;

it('finds tests with their decorators, even in a file that does not compile', () => {
  expect(outline('test_a.py', TESTS)).toEqual({
    tests: ['test_text 3-11', 'test_unclosed 16-19'],
    regions: ['1-19'],
  });
});

it.each(['tests/conftest.py', 'shop/helpers.py'])('sees no test code in %s', (name) => {
  expect(outline(name, TESTS)).toEqual({ tests: [], regions: [] });
});

it('finds doctests where they are collected', () => {
  const source = 'def half(n):\n    """\n    >>> half(4)\n    2\n    """\n    return n // 2\n';
  expect(outline('a.py', source, 'addopts = "--doctest-modules"')).toEqual({ tests: ['half 2-5'], regions: ['2-5'] });
  expect(outline('a.py', source)).toEqual({ tests: [], regions: [] });
});
