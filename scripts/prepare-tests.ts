// Sets up what `npm run test:all` drives. A missing toolchain is an error: no test is ever skipped.

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { execa } from 'execa';

const TOOLCHAINS: Record<string, string> = {
  git: '--version',
  python3: '--version',
  cargo: '--version',
  'cargo-clippy': '--version',
  go: 'version',
  perl: '--version',
  make: '--version',
  cc: '--version',
  mvn: '--version',
  cmake: '--version',
  ninja: '--version',
  rake: '--version',
  rspec: '--version',
  phpunit: '--version',
  micromamba: '--version',
  psql: '--version',
  // It comes with Debian's PostgreSQL server, whose own programs are not on PATH.
  pg_lsclusters: '--no-header',
  bwrap: '--version',
  socat: '-V',
  strace: '--version',
  setfacl: '--version',
};
const VENV = '.tools/python';
const NPM_FOLDERS = ['test/programs', 'test/checkers'];
const NODE_TOOLS = '.tools/node';
const BUN = `@oven/bun-${process.platform}-${process.arch === 'arm64' ? 'aarch64' : process.arch}`;
const NODE_PACKAGES = [`${BUN}@1.3.14`, 'turbo@2', 'nx@21'];
const CONDA_TOOLS = {
  go: ['golangci-lint=2.12.2'],
  conda: ['cargo-nextest', 'deno', 'just', 'go-task'],
  // It runs on Maven's Java.
  gradle: ['--no-deps', 'gradle'],
  // Release 9 cannot start without its registry of modules.
  bazel: ['bazel=7'],
};
const PYTHON_PACKAGES = [
  'pytest>=8',
  'pytest-xdist',
  'pytest-cov',
  'django',
  'alembic',
  'pytest-django',
  'psycopg[binary]',
  'python-dotenv',
  'mypy',
  'basedpyright',
  'ruff',
];

const checks = Object.entries(TOOLCHAINS).map(async ([tool, flag]) =>
  (await execa(tool, [flag], { reject: false })).failed ? [tool] : [],
);
const missing = (await Promise.all(checks)).flat();
if (missing.length > 0) {
  console.error(`The full tests run real toolchains. Install these and put them on PATH: ${missing.join(', ')}.`);
  process.exit(1);
}

await Promise.all([installPython(), ...NPM_FOLDERS.map(installFolder), installNodeTools(), installCondaTools()]);

function installPython(): Promise<void> {
  return installOnce(VENV, PYTHON_PACKAGES.join(), [
    ['python3', '-m', 'venv', '--clear', VENV],
    [`${VENV}/bin/python`, '-m', 'pip', 'install', '--quiet', ...PYTHON_PACKAGES],
  ]);
}

function installFolder(folder: string): Promise<void> {
  return installOnce(`${folder}/node_modules`, readFileSync(`${folder}/package-lock.json`, 'utf8'), [
    // Not `npm ci`, which refuses a lock file that lacks other platforms' builds.
    ['npm', 'install', '--no-save', '--ignore-scripts', '--prefix', folder],
  ]);
}

function installNodeTools(): Promise<void> {
  const programs = [`${BUN}/bin/bun`, '.bin/turbo', '.bin/nx'].map((path) => `../node_modules/${path}`);
  return installOnce(NODE_TOOLS, NODE_PACKAGES.join(), [
    ['npm', 'install', '--no-save', '--ignore-scripts', '--prefix', NODE_TOOLS, ...NODE_PACKAGES],
    ['mkdir', '-p', `${NODE_TOOLS}/bin`],
    ['ln', '-sf', ...programs, `${NODE_TOOLS}/bin`],
  ]);
}

/** One after the other, since they lock the same cache of packages. */
async function installCondaTools(): Promise<void> {
  for (const [name, packages] of Object.entries(CONDA_TOOLS)) {
    const folder = resolve('.tools', name);
    await installOnce(folder, packages.join(), [
      ['micromamba', 'create', '-qy', '-p', folder, '-c', 'conda-forge', ...packages],
    ]);
  }
}

/** Runs `commands`, unless `folder` already holds what is `wanted`. */
async function installOnce(folder: string, wanted: string, commands: [string, ...string[]][]): Promise<void> {
  const receipt = `${folder}/.installed`;
  if (existsSync(receipt) && readFileSync(receipt, 'utf8') === wanted) return;
  for (const [file, ...args] of commands) await execa(file, args, { stdio: 'inherit' });
  writeFileSync(receipt, wanted);
}
