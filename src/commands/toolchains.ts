// Installs, builds and test runs, and the checkers that write only when asked to.

import { type Args, afterOptions, has, operands } from './options.ts';
import { applyRule, type Meaning, type Nature, type Rule, readsWith, subcommands, unless, withRole } from './rule.ts';

const FIXING = /^--(fix|write|apply|unsafe-fixes|add-noqa|output-file|allow-dirty)|^-o$/;
const UPDATING_SNAPSHOTS = /^-u$|^--?(test-)?update|^--(snapshot-update|inline-snapshot|force-regen|bless|fix)/;

const testRun = withRole('tests', unless(UPDATING_SNAPSHOTS, 'tests'));
const checker = withRole('check', unless(FIXING, 'reads'));
const formatter = withRole('check', readsWith(/^--(check|check-only|diff|list-different|dry-run)$/));
const install = withRole('install', 'builds');
const pip = subcommands({ 'install uninstall sync': install, 'list show freeze check': 'reads' });
const goBuild = unless(/^--?fix/, 'builds');
const cargoBuild = unless(FIXING, 'builds');

export const NODE_OPTIONS = '-r --require --import --loader --experimental-loader --env-file --conditions -C';
export const PACKAGE_MANAGER_OPTIONS = '--prefix -w --workspace --filter -F -C --dir --cwd';

export const TOOLCHAINS: Record<string, Rule> = {
  'npm pnpm': sortPackageManager,
  bun: (args) => applyRule(args[0] === 'test' ? testRun : sortPackageManager, args),
  yarn: (args) => applyRule(operands(args).length === 0 ? install : sortPackageManager, args),
  'node tsx': (args) => {
    const own = args.slice(0, args.length - afterOptions(args, NODE_OPTIONS).length);
    return applyRule(own.includes('--test') ? testRun : own.includes('--run') ? withRole('scripts') : 'edits', args);
  },
  'vitest jest mocha _mocha ts-mocha ava borp tap tape uvu jasmine qunit': testRun,
  'pytest py.test unittest rspec phpunit ctest': testRun,
  // Each first makes environments of its own.
  'tox nox': withRole('install', (args) => (has(args, /fmt|format|fix|lint/) ? 'edits' : 'tests')),
  playwright: subcommands({ test: withRole('browser', testRun), install }),
  'cypress wdio nightwatch testcafe karma protractor codeceptjs detox start-server-and-test': withRole('browser'),
  deno: subcommands({ test: testRun, install, 'lint fmt check': withRole('check'), task: withRole('scripts') }),
  'tsc tsgo vue-tsc': (args) =>
    args.includes('--init') ? 'edits' : has(args, /^--noEmit$/i) ? { nature: 'upkeep', role: 'check' } : 'builds',
  'vite next': subcommands({ build: 'builds' }),
  'eslint oxlint stylelint flake8 pylint mypy pyright shellcheck staticcheck golangci-lint': (args) =>
    applyRule(args[0] === 'fmt' ? withRole('check') : checker, args),
  'standard xo jshint tsd tstyche knip gofumpt': withRole('check'),
  flow: subcommands({ check: withRole('check') }),
  // No check runs these, so they stay in the command.
  'markdownlint markdownlint-cli2 publint attw cspell': withRole('incidental'),
  biome: subcommands({ 'check lint format ci': checker }),
  'black isort rustfmt': formatter,
  prettier: withRole('check', unless(/^(-[a-z]*w|--write)/, 'reads')),
  'gofmt goimports': withRole('check', unless(/^--?w/, 'reads')),
  // `ruff check` fixes unasked where the project's settings say so.
  ruff: withRole('check', readsWith(/^--(check|diff|no-fix)$/)),
  'coverage nyc c8': subcommands({ 'erase combine report html xml json lcov check-coverage': withRole('check') }),
  'codecov coveralls': withRole('check'),
  'run-s run-p npm-run-all npm-run-all2 concurrently gotestsum task': withRole('scripts'),
  'turbo nx lerna wireit lage moon rush': withRole('cached'),
  'rm rimraf del-cli': withRole('removes'),
  'mkdir touch chmod': withRole('incidental'),
  pip,
  'uv poetry pipenv pdm': subcommands(
    { 'sync install add remove lock update venv': install, build: 'builds', 'tree show list': 'reads', pip },
    '--directory --project -C',
  ),
  'venv virtualenv': install,
  cargo: subcommands(
    {
      'test t nextest': testRun,
      // The tests compile what they need themselves, but only with their own options.
      'build b': (args) => applyRule(args.length > 0 ? cargoBuild : withRole('incidental', cargoBuild), args),
      'doc bench clean': withRole('incidental', cargoBuild),
      'check c clippy': withRole('check', unless(FIXING, 'upkeep')),
      'add remove update fetch install generate-lockfile': install,
      'tree metadata search': 'reads',
      fmt: formatter,
    },
    '-C -Z --config --color',
  ),
  go: subcommands(
    {
      test: testRun,
      'build clean': (args) => applyRule(has(args, /^-o/) ? goBuild : withRole('incidental', goBuild), args),
      get: withRole('install', goBuild),
      // Of the project's own programs, it is a build.
      install: (args) => applyRule(has(args, /^\./) ? goBuild : withRole('install', goBuild), args),
      vet: withRole('check', unless(/^--?fix/, 'upkeep')),
      fmt: withRole('check'),
      tool: subcommands({ 'cover golangci-lint staticcheck': withRole('check'), gotestsum: withRole('scripts') }),
      'mod work': subcommands({ 'tidy download vendor verify sync': install, 'graph why': 'reads' }),
      'list doc env version': 'reads',
    },
    '-C',
  ),
  'make gmake just': withRole('scripts', (args) => sortTasks(operands(args, '-C -f -I --directory --file'))),
  'mvn ./mvnw gradle ./gradlew': (args) => sortTasks(operands(args, '-pl -f -P -p -x --tests')),
  'bazel bazelisk': subcommands({ test: testRun, build: 'builds', 'query cquery info version': 'reads' }),
  dotnet: subcommands({ test: 'tests', build: 'builds', restore: install }),
  'bundle composer gem apt apt-get brew conda micromamba': subcommands({ 'install update add': install }),
};

const packageCommands = subcommands({
  'install i ci add remove rm uninstall update up upgrade dedupe prune rebuild link': install,
  'ls list view info why explain outdated root': 'reads',
  audit: withRole('check', (args) => (args.includes('fix') ? 'builds' : 'reads')),
  't tst': withRole('scripts', testRun),
});

function sortPackageManager(args: Args): Meaning {
  const words = afterOptions(args, PACKAGE_MANAGER_OPTIONS);
  if (words[0] === 'workspace') return sortPackageManager(words.slice(2));
  const isRun = words[0] === 'run' || words[0] === 'run-script';
  const own = isRun ? undefined : packageCommands(words);
  if (own && own.role !== 'other') return own;
  const [script = '', ...rest] = isRun ? afterOptions(words.slice(1), PACKAGE_MANAGER_OPTIONS) : words;
  // Unlike Make's, a script called "check" is often a formatter.
  const edits = has(rest, UPDATING_SNAPSHOTS) || has(rest, FIXING) || script.startsWith('check');
  // bun also runs files.
  return { nature: edits ? 'edits' : sortTask(script), role: /\.[cm]?[jt]sx?$/.test(script) ? 'other' : 'scripts' };
}

/** With no task, a build tool builds. */
function sortTasks(words: Args): Nature {
  const natures = words.filter((word) => !/^\d+$|=/.test(word)).map(sortTask);
  return natures.includes('edits') ? 'edits' : natures.includes('tests') ? 'tests' : 'builds';
}

/** All that we know of a project's own script or target is its name. */
function sortTask(name: string): Nature {
  if (/fix|fmt|format|update|write|gen|snap|bless/i.test(name)) return 'edits';
  if (/^(tests?|check|verify)([:_-]|$)|:test$/.test(name)) return 'tests';
  if (/^type-?check([:_-]|$)/.test(name)) return 'upkeep';
  return /^(all|build|compile|clean|install|package|assemble)([:_-]|$)/.test(name) ? 'builds' : 'edits';
}
