// How soon a verdict on a leaf edit comes, against what an agent would run by itself.

import { existsSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { ancestors } from '../../../src/system/paths.ts';
import { generateCargo, generateGo, generatePytest, generateVitest } from '../generated.ts';
import type { Leaf } from '../leaf.ts';
import { allowSlowSuite, createVenv, layOut } from '../projects.ts';
import type { Rig } from '../rig.ts';
import type { Options } from '../row.ts';
import { race, type Timing, timeOnce } from '../sampling.ts';
import { atMost, type Comparison, type Line, sooner } from '../table.ts';

const SAMPLES = 20;
/** The targets for vitest and pytest are set for suites of at least this length. */
const SLOW_SUITE_MS = 20_000;

export function vitest(rig: Rig, options: Options): Line[] {
  if (!hasAny(options, 'node_modules/.bin/vitest')) return [];
  const leaf = layOut(rig, options, generateVitest, /\.[cm]?[jt]sx?$/);
  const run = (...args: string[]): string =>
    rig.run(['node_modules/.bin/vitest', ...args], { mayFail: !!options.repo });
  const whole = timeOnce(() => run('run'));
  const related = duel(rig, leaf, options, 'vitest related', () => run('related', '--run', leaf.path));
  return againstSuite(related, whole);
}

export function pytest(rig: Rig, options: Options): Line[] {
  if (!hasAny(options, 'pytest.ini', 'pyproject.toml', 'setup.py', 'setup.cfg', 'tox.ini')) return [];
  const leaf = layOut(rig, options, generatePytest, /\.py$/);
  const python = join(rig.root, '.venv', 'bin', 'python');
  if (!existsSync(python)) createVenv(rig, 'python3', join(rig.root, '.venv'), ['pytest']);
  // An editable install in a copied environment would still lead to the original.
  if (options.repo) rig.env.PYTHONPATH = [join(rig.root, 'src'), rig.root].join(delimiter);
  // Apart from the project's packages, so that only its own runs pay for loading it.
  const testmon = createVenv(rig, python, join(rig.base, 'testmon'), ['--no-deps', 'pytest-testmon', 'coverage']);
  const packages = rig.run([testmon, '-c', 'import site; print(site.getsitepackages()[0], end="")']);
  const env = {
    PYTHONPATH: [rig.env.PYTHONPATH ?? [], packages].flat().join(delimiter),
    TESTMON_DATAFILE: join(rig.base, 'testmon.db'),
  };
  const mayFail = !!options.repo;
  const whole = timeOnce(() => rig.run([python, '-m', 'pytest', '-q'], { mayFail }));
  const runTestmon = (): void => {
    const output = rig.run([python, '-m', 'pytest', '-q', '--testmon'], { env, mayFail });
    if (!/\d+ passed/.test(output)) throw new Error(`testmon ran no test: ${output.slice(-500)}`);
  };
  return againstSuite(duel(rig, leaf, options, 'pytest --testmon', runTestmon), whole);
}

export function go(rig: Rig, options: Options): Line[] {
  if (!hasAny(options, 'go.mod')) return [];
  const leaf = layOut(rig, options, generateGo, /\.go$/);
  return againstHandPicked(rig, leaf, options, ['go', 'test', `./${dirname(leaf.path)}`]);
}

export function cargo(rig: Rig, options: Options): Line[] {
  if (!hasAny(options, 'Cargo.toml')) return [];
  const leaf = layOut(rig, options, generateCargo, /\.rs$/);
  const manifests = ancestors(dirname(join(rig.root, leaf.path)), rig.root).map((dir) => join(dir, 'Cargo.toml'));
  const manifest = readFileSync(manifests.find((path) => existsSync(path)) ?? '', 'utf8');
  const crate = /\[package\][\s\S]*?^name\s*=\s*"(.+)"/m.exec(manifest)?.[1] ?? '';
  return againstHandPicked(rig, leaf, options, ['cargo', 'test', '-p', crate]);
}

function againstSuite(selective: Comparison, whole: Timing): Line[] {
  const isSlow = whole.median >= SLOW_SUITE_MS;
  return [
    sooner({ ...selective, against: ['the whole suite', whole], target: isSlow ? 20 : undefined }),
    sooner({ ...selective, target: isSlow ? 2 : undefined }),
  ];
}

function againstHandPicked(rig: Rig, leaf: Leaf, options: Options, command: string[]): Line[] {
  const run = (): string => rig.run(command, { mayFail: !!options.repo });
  return [atMost({ ...duel(rig, leaf, options, command.join(' '), run), target: 1.15 })];
}

/** Each side gets an edit of its own in every round, so neither finds its work done by the other. */
function duel(
  rig: Rig,
  leaf: Leaf,
  { repo, samples = SAMPLES }: Options,
  name: string,
  rival: () => unknown,
): Comparison {
  if (repo) allowSlowSuite(rig);
  let scope = '';
  const { other, gate } = race(
    {
      other() {
        leaf.editByHand();
        rival();
      },
      gate() {
        const { tests } = rig.keep(['apply'], leaf.nextChange());
        scope = `${tests.scope} tests: ${tests.ran}`;
      },
    },
    samples,
  );
  return { what: `verdict on \`${leaf.path}\` (${scope})`, gate, against: [`\`${name}\``, other] };
}

function hasAny({ repo }: Options, ...paths: string[]): boolean {
  return !repo || paths.some((path) => existsSync(join(repo, path)));
}
