// The library of samples.ts, for the tools that come from Debian and conda-forge.

import { edit } from './gated.ts';
import { BROKEN, changes, samples } from './samples.ts';

/** `spec(module, name, call, value)` is the text of a file with one test, and `pathOf(stem)` its path. */
function withTests(sample, { spec, pathOf, calls: [square, volume, cube] }) {
  return {
    ...sample,
    files: {
      ...sample.files,
      [pathOf('flat')]: spec('flat', 'square_of_three', `${square}(3)`, 9, 'flat'),
      [pathOf('solid')]: spec('solid', BROKEN.name, `${volume}(4, 5, 6)`, 120, 'solid'),
    },
    redTest: { path: pathOf('cube'), content: spec('flat', 'cube_of_two', `${cube}(2)`, 8, 'cube') },
    oldFailure: { [pathOf('ancient')]: spec('flat', 'ancient_belief', `${square}(2)`, 5, 'ancient') },
  };
}

const titled = (word) => word[0].toUpperCase() + word.slice(1);
const sourcesOf = ({ files }, folder) =>
  Object.fromEntries(Object.entries(files).filter(([path]) => path.startsWith(folder)));

function django(files) {
  const settings = `SECRET_KEY = "x"\nDATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}\n`;
  return withTests(
    { ...samples.pytest, files: { ...sourcesOf(samples.pytest, 'shapes/'), 'config.py': settings, ...files } },
    {
      calls: ['flat.square', 'solid.volume', 'flat.cube'],
      pathOf: (stem) => `shapes/test_${stem}.py`,
      spec: (from, name, call, value) =>
        `from django.test import TestCase\n\nfrom shapes import ${from}\n\n\nclass Shapes(TestCase):\n    def test_${name}(self):\n        self.assertEqual(${call}, ${value})\n`,
    },
  );
}
const WITH_SETTINGS = 'import os\nimport sys\n\nos.environ["DJANGO_SETTINGS_MODULE"] = "config"\n';

function typescript(files, spec) {
  return withTests(
    {
      ...changes('src/flat.ts', 'src/solid.ts', '//'),
      files: {
        ...files,
        'src/flat.ts':
          '// Lengths in metres.\nexport function area(width: number, height: number) {\n  return width * height;\n}\n\nexport const square = (side: number) => side ** 2;\n',
        'src/solid.ts':
          "import * as flat from './flat.ts';\n\nexport const volume = (w: number, h: number, d: number) => flat.area(w, h) * d;\n",
      },
      implement: edit(
        'src/flat.ts',
        'export const square',
        'export const cube = (n: number) => n ** 3;\nexport const square',
      ),
    },
    { calls: ['square', 'volume', 'cube'], pathOf: (stem) => `test/${stem}.test.ts`, spec },
  );
}
const importOf = (call, from) => `import { ${call.split('(')[0]} } from '../src/${from}.ts';`;

function ruby(files, tests) {
  return withTests(
    {
      ...changes('lib/flat.rb', 'lib/solid.rb', '#'),
      files: {
        ...files,
        'lib/flat.rb':
          '# Lengths in metres.\nmodule Flat\n  def self.area(width, height)\n    width * height\n  end\n\n  def self.square(side)\n    side**2\n  end\nend\n',
        'lib/solid.rb':
          "require 'flat'\n\nmodule Solid\n  def self.volume(w, h, d)\n    Flat.area(w, h) * d\n  end\nend\n",
      },
      implement: edit(
        'lib/flat.rb',
        '  def self.square',
        '  def self.cube(side)\n    side**3\n  end\n\n  def self.square',
      ),
    },
    { calls: ['Flat.square', 'Solid.volume', 'Flat.cube'], ...tests },
  );
}

const JAVA = 'src/main/java/shapes';

export const moreSamples = {
  'manage.py': django({
    'manage.py': `${WITH_SETTINGS}\nfrom django.core.management import execute_from_command_line\n\nexecute_from_command_line(sys.argv)\n`,
  }),
  'runtests.py': django({
    'pyproject.toml': '[project]\nname = "shapes"\n',
    'runtests.py': `${WITH_SETTINGS}\nimport django\nfrom django.test.runner import DiscoverRunner\n\nif __name__ == "__main__":\n    django.setup()\n    sys.exit(bool(DiscoverRunner().run_tests(["shapes"])))\n`,
  }),
  bun: typescript(
    { 'package.json': '{ "scripts": { "test": "bun test" } }', 'bun.lock': '', '.gitignore': 'node_modules\n' },
    (from, name, call, value) =>
      `import { expect, test } from 'bun:test';\n${importOf(call, from)}\n\ntest('${name}', () => {\n  expect(${call}).toBe(${value});\n});\n`,
  ),
  deno: typescript(
    { 'deno.json': '{ "lock": false }' },
    (from, name, call, value) =>
      `${importOf(call, from)}\n\nDeno.test('${name}', () => {\n  const n = ${call};\n  if (n !== ${value}) throw new Error(\`got \${n}, want ${value}\`);\n});\n`,
  ),
  gradle: withTests(
    {
      ...changes(`${JAVA}/Flat.java`, `${JAVA}/Solid.java`, '//'),
      files: {
        '.gitignore': 'build\n.gradle\n',
        'keepgreen.json': '{ "timeoutSeconds": 200 }',
        'gradle.properties': 'org.gradle.daemon.idletimeout=30000\n',
        'settings.gradle': "rootProject.name = 'shapes'\n",
        'build.gradle':
          "plugins { id 'java' }\nrepositories { mavenCentral() }\ndependencies { testImplementation 'junit:junit:4.13.2' }\n",
        [`${JAVA}/Flat.java`]:
          'package shapes;\n\n// Lengths in metres.\nclass Flat {\n  static int area(int width, int height) {\n    return width * height;\n  }\n\n  static int square(int side) {\n    return side * side;\n  }\n}\n',
        [`${JAVA}/Solid.java`]:
          'package shapes;\n\nclass Solid {\n  static int volume(int w, int h, int d) {\n    return Flat.area(w, h) * d;\n  }\n}\n',
      },
      implement: edit(
        `${JAVA}/Flat.java`,
        '  static int square',
        '  static int cube(int n) {\n    return n * n * n;\n  }\n\n  static int square',
      ),
    },
    {
      calls: ['Flat.square', 'Solid.volume', 'Flat.cube'],
      pathOf: (stem) => `src/test/java/shapes/${titled(stem)}Test.java`,
      spec: (_, name, call, value, stem) =>
        `package shapes;\n\nimport org.junit.*;\n\npublic class ${titled(stem)}Test {\n  @Test\n  public void ${name}() {\n    Assert.assertEquals(${value}, ${call});\n  }\n}\n`,
    },
  ),
  rspec: ruby(
    { '.rspec': '--color\n' },
    {
      pathOf: (stem) => `spec/${stem}_spec.rb`,
      spec: (from, name, call, value, stem) =>
        `require '${from}'\n\nRSpec.describe '${stem}' do\n  it '${name}' do\n    expect(${call}).to eq(${value})\n  end\nend\n`,
    },
  ),
  minitest: ruby(
    { Rakefile: "require 'rake/testtask'\n\nRake::TestTask.new { |task| task.pattern = 'test/*_test.rb' }\n" },
    {
      pathOf: (stem) => `test/${stem}_test.rb`,
      spec: (from, name, call, value, stem) =>
        `require 'minitest/autorun'\nrequire '${from}'\n\nclass ${titled(stem)}Test < Minitest::Test\n  def test_${name}\n    assert_equal ${value}, ${call}\n  end\nend\n`,
    },
  ),
  phpunit: withTests(
    {
      ...changes('src/flat.php', 'src/solid.php', '//'),
      files: {
        'phpunit.xml':
          '<phpunit>\n  <testsuites><testsuite name="all"><directory>tests</directory></testsuite></testsuites>\n</phpunit>\n',
        'src/flat.php':
          '<?php\n// Lengths in metres.\nfunction area($width, $height) {\n    return $width * $height;\n}\n\nfunction square($side) {\n    return $side ** 2;\n}\n',
        'src/solid.php':
          "<?php\nrequire_once __DIR__ . '/flat.php';\n\nfunction volume($w, $h, $d) {\n    return area($w, $h) * $d;\n}\n",
      },
      breaking: edit('src/flat.php', '$width * $height', '$width + $height'),
      malformed: edit('src/flat.php', '$width * $height', '$width * ] $height'),
      implement: edit(
        'src/flat.php',
        'function square',
        'function cube($n) {\n    return $n ** 3;\n}\n\nfunction square',
      ),
    },
    {
      calls: ['square', 'volume', 'cube'],
      pathOf: (stem) => `tests/${titled(stem)}Test.php`,
      spec: (from, name, call, value, stem) =>
        `<?php\nrequire_once __DIR__ . '/../src/${from}.php';\n\nclass ${titled(stem)}Test extends PHPUnit\\Framework\\TestCase {\n    public function test_${name}() {\n        $this->assertSame(${value}, ${call});\n    }\n}\n`,
    },
  ),
  ctest: withTests(
    {
      ...changes('src/flat.c', 'src/solid.c', '//'),
      files: {
        'CMakeLists.txt': `cmake_minimum_required(VERSION 3.21)
project(shapes C)
enable_testing()
add_library(shapes src/flat.c src/solid.c)
file(GLOB programs CONFIGURE_DEPENDS tests/*.c)
foreach(source \${programs})
  get_filename_component(name \${source} NAME_WE)
  add_executable(\${name} \${source})
  target_link_libraries(\${name} shapes)
  add_test(NAME \${name} COMMAND \${name})
endforeach()
`,
        'src/flat.c':
          '// Lengths in metres.\nint area(int width, int height) {\n  return width * height;\n}\n\nint square(int side) {\n  return side * side;\n}\n',
        'src/solid.c': 'int volume(int w, int h, int d) {\n  int area(int, int);\n  return area(w, h) * d;\n}\n',
      },
      rename: [
        edit('src/flat.c', 'area(', 'surface('),
        edit('src/solid.c', 'area(int, int);\n  return area(', 'surface(int, int);\n  return surface('),
      ],
      implement: edit('src/flat.c', 'int square', 'int cube(int n) {\n  return n * n * n;\n}\n\nint square'),
    },
    {
      calls: ['square', 'volume', 'cube'],
      pathOf: (stem) =>
        `tests/${{ flat: 'square_of_three', solid: BROKEN.name, cube: 'cube_of_two', ancient: 'ancient_belief' }[stem]}.c`,
      spec: (_from, _name, call, value) =>
        `#include <stdio.h>\n\nint ${call.replace(/\d/g, 'int')};\n\nint main(void) {\n  int n = ${call};\n  if (n != ${value}) printf("FAIL: got %d, expected ${value}\\n", n);\n  return n != ${value};\n}\n`,
    },
  ),
  nextest: {
    ...samples.cargo,
    files: { ...samples.cargo.files, Makefile: 'test:\n\tcargo nextest run\n' },
  },
};
