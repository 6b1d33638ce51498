// Installs, builds and test runs, and the checkers that write only when asked to.

import { type Args, afterOptions, has, operands } from './options.ts';
import { applyRule, type Nature, type Rule, readsWith, subcommands, unless } from './rule.ts';

const FIXING = /^--(fix|write|apply|unsafe-fixes|add-noqa|output-file|allow-dirty)|^-o$/;
const UPDATING_SNAPSHOTS = /^-u$|^--?(test-)?update|^--(snapshot-update|inline-snapshot|force-regen|bless|fix)/;

const testRun = unless(UPDATING_SNAPSHOTS, 'tests');
const checker = unless(FIXING, 'reads');
const formatter = readsWith(/^--(check|check-only|diff|list-different|dry-run)$/);
const pip = subcommands({ 'install uninstall sync': 'builds', 'list show freeze check': 'reads' });

export const PACKAGE_MANAGER_OPTIONS = '--prefix -w --workspace --filter -F -C --dir --cwd';

export const TOOLCHAINS: Record<string, Rule> = {
  'npm pnpm bun': sortPackageManager,
  yarn: (args) => (operands(args).length === 0 ? 'builds' : sortPackageManager(args)),
  node: (args) =>
    args.slice(0, args.length - afterOptions(args, '--import -r --require').length).includes('--test')
      ? applyRule(testRun, args)
      : 'edits',
  'vitest jest mocha ava tap pytest py.test unittest rspec phpunit ctest': testRun,
  'tox nox': (args) => (has(args, /fmt|format|fix|lint/) ? 'edits' : 'tests'),
  'playwright deno': subcommands({ test: testRun, install: 'builds' }),
  tsc: (args) => (args.includes('--init') ? 'edits' : has(args, /^--noEmit$/i) ? 'upkeep' : 'builds'),
  'vite next': subcommands({ build: 'builds' }),
  'eslint stylelint flake8 pylint mypy pyright shellcheck staticcheck golangci-lint': (args) =>
    args[0] === 'fmt' ? 'edits' : applyRule(checker, args),
  biome: subcommands({ 'check lint format ci': checker }),
  'black isort rustfmt': formatter,
  prettier: unless(/^(-[a-z]*w|--write)/, 'reads'),
  'gofmt goimports': unless(/^--?w/, 'reads'),
  // `ruff check` fixes unasked where the project's settings say so.
  ruff: readsWith(/^--(check|diff|no-fix)$/),
  pip,
  'uv poetry pipenv pdm': subcommands(
    { 'sync install add remove lock update venv build': 'builds', 'tree show list': 'reads', pip },
    '--directory --project -C',
  ),
  'venv virtualenv': 'builds',
  cargo: subcommands(
    {
      'test t nextest': testRun,
      'build b doc bench clean': 'builds',
      'check c clippy': unless(FIXING, 'upkeep'),
      'add remove update fetch install generate-lockfile': 'builds',
      'tree metadata search': 'reads',
      fmt: formatter,
    },
    '-C -Z --config --color',
  ),
  go: subcommands(
    {
      test: testRun,
      'build get install clean': 'builds',
      vet: unless(/^--?fix/, 'upkeep'),
      'mod work': subcommands({ 'tidy download vendor verify sync': 'builds', 'graph why': 'reads' }),
      'list doc env version': 'reads',
    },
    '-C',
  ),
  'make gmake just': (args) => sortTasks(operands(args, '-C -f -I --directory --file')),
  'mvn ./mvnw gradle ./gradlew': (args) => sortTasks(operands(args, '-pl -f -P -p -x --tests')),
  dotnet: subcommands({ test: 'tests', 'build restore': 'builds' }),
  'bundle composer gem apt apt-get brew conda micromamba': subcommands({ 'install update add': 'builds' }),
};

const packageCommands = subcommands({
  'install i ci add remove rm uninstall update up upgrade dedupe prune rebuild link': 'builds',
  'ls list view info why explain outdated root': 'reads',
  audit: (args) => (args.includes('fix') ? 'builds' : 'reads'),
  't tst': testRun,
});

function sortPackageManager(args: Args): Nature {
  const words = afterOptions(args, PACKAGE_MANAGER_OPTIONS);
  if (words[0] === 'workspace') return sortPackageManager(words.slice(2));
  const isRun = words[0] === 'run' || words[0] === 'run-script';
  const nature = isRun ? 'edits' : packageCommands(words);
  if (nature !== 'edits') return nature;
  const [script = '', ...rest] = isRun ? afterOptions(words.slice(1), PACKAGE_MANAGER_OPTIONS) : words;
  // Unlike Make's, a script called "check" is often a formatter.
  return has(rest, UPDATING_SNAPSHOTS) || has(rest, FIXING) || script.startsWith('check') ? 'edits' : sortTask(script);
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
