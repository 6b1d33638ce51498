// One small library for each runner: `area` is in `source`, and `volume`, in `caller`, uses it.

import { edit } from './gated.ts';

/** What `breaking` breaks, and the two values that its failure shows. */
export const BROKEN = { name: 'volume_of_a_box', expected: '120', actual: '54' };

export const changes = (source, caller, comment) => ({
  source,
  caller,
  harmless: edit(
    source,
    `${comment} Lengths in metres.`,
    `${comment} Lengths in metres.\n${comment} Areas in square metres.`,
  ),
  breaking: edit(source, 'width * height', 'width + height'),
  malformed: edit(source, 'width * height', 'width * ] height'),
  rename: [edit(source, 'area(', 'surface('), edit(caller, 'area(', 'surface(')],
});

export function javascriptSample(script, header, check) {
  const spec = (from, name, actual, expected) =>
    `${header}\nconst lib = require('../src/${from}.cjs');\n\nit('${name}', (${script === 'ava' ? 't' : ''}) => {\n  ${check(actual, expected)};\n});\n`;
  const sample = changes('src/flat.cjs', 'src/solid.cjs', '//');
  return {
    ...sample,
    files: {
      'package.json': JSON.stringify({ name: 'shapes', scripts: { test: script } }),
      '.gitignore': 'node_modules\n',
      'src/flat.cjs':
        '// Lengths in metres.\nmodule.exports = {\n  area(width, height) {\n    return width * height;\n  },\n  square: (side) => side ** 2,\n};\n',
      'src/solid.cjs': "const flat = require('./flat.cjs');\n\nexports.volume = (w, h, d) => flat.area(w, h) * d;\n",
      'test/flat.test.js': spec('flat', 'square_of_three', 'lib.square(3)', 9),
      'test/solid.test.js': spec('solid', BROKEN.name, 'lib.volume(4, 5, 6)', 120),
    },
    redTest: { path: 'test/cube.test.js', content: spec('flat', 'cube_of_two', 'lib.cube(2)', 8) },
    implement: edit('src/flat.cjs', '  square:', '  cube: (side) => side ** 3,\n  square:'),
    oldFailure: { 'test/ancient.test.js': spec('flat', 'ancient_belief', 'lib.square(2)', 5) },
  };
}

const ASSERT = "const { strictEqual } = require('node:assert');";
const asserted = (actual, expected) => `strictEqual(${actual}, ${expected})`;
const expected = (actual, value) => `expect(${actual}).toBe(${value})`;
const pythonSpec = (from, name, actual, value) =>
  `from shapes import ${from}\n\n\ndef test_${name}():\n    assert ${actual} == ${value}\n`;
const rustSpec = (name, actual, value) => `#[test]\nfn ${name}() {\n    assert_eq!(shapes::${actual}, ${value});\n}\n`;
const goSpec = (name, actual, value) =>
  `package shapes\n\nimport "testing"\n\nfunc Test_${name}(t *testing.T) {\n\tif n := ${actual}; n != ${value} {\n\t\tt.Errorf("got %d, want ${value}", n)\n\t}\n}\n`;

export const samples = {
  node: javascriptSample('node --test', `const { it } = require('node:test');\n${ASSERT}`, asserted),
  vitest: javascriptSample('vitest --globals', "'use strict';", expected),
  jest: javascriptSample('jest', "'use strict';", expected),
  mocha: javascriptSample('mocha', ASSERT, asserted),
  pytest: {
    ...changes('shapes/flat.py', 'shapes/solid.py', '#'),
    files: {
      'pytest.ini': '[pytest]\npythonpath = .\n',
      'shapes/__init__.py': '',
      'shapes/flat.py':
        '# Lengths in metres.\ndef area(width, height):\n    return width * height\n\n\ndef square(side):\n    return side**2\n',
      'shapes/solid.py': 'from shapes import flat\n\n\ndef volume(w, h, d):\n    return flat.area(w, h) * d\n',
      'tests/test_flat.py': pythonSpec('flat', 'square_of_three', 'flat.square(3)', 9),
      'tests/test_solid.py': pythonSpec('solid', BROKEN.name, 'solid.volume(4, 5, 6)', 120),
    },
    redTest: { path: 'tests/test_cube.py', content: pythonSpec('flat', 'cube_of_two', 'flat.cube(2)', 8) },
    implement: edit('shapes/flat.py', 'def square', 'def cube(side):\n    return side**3\n\n\ndef square'),
    oldFailure: { 'tests/test_ancient.py': pythonSpec('flat', 'ancient_belief', 'flat.square(2)', 5) },
  },
  cargo: {
    ...changes('src/flat.rs', 'src/solid.rs', '//'),
    files: {
      'Cargo.toml': '[package]\nname = "shapes"\nversion = "0.1.0"\nedition = "2021"\n',
      '.gitignore': 'target\nCargo.lock\n',
      'src/lib.rs': 'pub mod flat;\npub mod solid;\n',
      'src/flat.rs':
        '// Lengths in metres.\npub fn area(width: i32, height: i32) -> i32 {\n    width * height\n}\n\npub fn square(side: i32) -> i32 {\n    side.pow(2)\n}\n',
      'src/solid.rs': 'pub fn volume(w: i32, h: i32, d: i32) -> i32 {\n    crate::flat::area(w, h) * d\n}\n',
      'tests/flat.rs': rustSpec('square_of_three', 'flat::square(3)', 9),
      'tests/solid.rs': rustSpec(BROKEN.name, 'solid::volume(4, 5, 6)', 120),
    },
    redTest: { path: 'tests/cube.rs', content: rustSpec('cube_of_two', 'flat::cube(2)', 8) },
    implement: edit(
      'src/flat.rs',
      'pub fn square',
      'pub fn cube(side: i32) -> i32 {\n    side.pow(3)\n}\n\npub fn square',
    ),
    oldFailure: { 'tests/ancient.rs': rustSpec('ancient_belief', 'flat::square(2)', 5) },
  },
  go: {
    ...changes('flat.go', 'solid.go', '//'),
    files: {
      'go.mod': 'module example.com/shapes\n\ngo 1.21\n',
      'flat.go':
        'package shapes\n\n// Lengths in metres.\nfunc area(width, height int) int {\n\treturn width * height\n}\n\nfunc square(side int) int {\n\treturn side * side\n}\n',
      'solid.go': 'package shapes\n\nfunc volume(w, h, d int) int {\n\treturn area(w, h) * d\n}\n',
      'flat_test.go': goSpec('square_of_three', 'square(3)', 9),
      'solid_test.go': goSpec(BROKEN.name, 'volume(4, 5, 6)', 120),
    },
    redTest: { path: 'cube_test.go', content: goSpec('cube_of_two', 'cube(2)', 8) },
    implement: edit(
      'flat.go',
      'func square',
      'func cube(side int) int {\n\treturn side * side * side\n}\n\nfunc square',
    ),
    oldFailure: { 'ancient_test.go': goSpec('ancient_belief', 'square(2)', 5) },
  },
};

/** The quickest suite there is, judged as a whole: it fails while any `.txt` file holds the word BAD. */
export const scripted = {
  'keepgreen.json': JSON.stringify({ testCommand: 'sh check.sh' }),
  'check.sh': 'if grep -rq BAD --include=*.txt .; then echo "FAIL: a file is bad"; exit 1; fi\n',
  'a.txt': 'one\ntwo\nthree\n',
  'b.txt': 'four\n',
};
