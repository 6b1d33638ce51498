// Sets up what `npm run test:all` drives. A missing toolchain is an error: no test is ever skipped.

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { execa } from 'execa';
import { isOnPath } from '../src/system/files.ts';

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
};
const VENV = '.tools/python';
const NPM_FOLDERS = ['test/programs', 'test/checkers'];
const GO_TOOLS = resolve('.tools/go');
const GOLANGCI_LINT = '2.12.2';
const PYTHON_PACKAGES = ['pytest>=8', 'pytest-xdist', 'pytest-cov', 'mypy', 'ruff'];

const checks = Object.entries(TOOLCHAINS).map(async ([tool, flag]) =>
  (await execa(tool, [flag], { reject: false })).failed ? [tool] : [],
);
const missing = (await Promise.all(checks)).flat();
if (missing.length > 0) {
  console.error(`The full tests run real toolchains. Install these and put them on PATH: ${missing.join(', ')}.`);
  process.exit(1);
}

await installOnce(VENV, PYTHON_PACKAGES.join(), [
  ['python3', '-m', 'venv', '--clear', VENV],
  [`${VENV}/bin/python`, '-m', 'pip', 'install', '--quiet', ...PYTHON_PACKAGES],
]);
for (const folder of NPM_FOLDERS) {
  await installOnce(`${folder}/node_modules`, readFileSync(`${folder}/package-lock.json`, 'utf8'), [
    // Not `npm ci`, which refuses a lock file that lacks other platforms' builds.
    ['npm', 'install', '--no-save', '--ignore-scripts', '--prefix', folder],
  ]);
}
// Building it takes minutes, so conda-forge's build comes first.
await installOnce(GO_TOOLS, GOLANGCI_LINT, [
  isOnPath('micromamba', process.env)
    ? ['micromamba', 'create', '-qy', '-p', GO_TOOLS, '-c', 'conda-forge', `golangci-lint=${GOLANGCI_LINT}`]
    : [
        'env',
        `GOBIN=${GO_TOOLS}/bin`,
        'go',
        'install',
        `github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v${GOLANGCI_LINT}`,
      ],
]);

/** Runs `commands`, unless `folder` already holds what is `wanted`. */
async function installOnce(folder: string, wanted: string, commands: [string, ...string[]][]): Promise<void> {
  const receipt = `${folder}/.installed`;
  if (existsSync(receipt) && readFileSync(receipt, 'utf8') === wanted) return;
  for (const [file, ...args] of commands) await execa(file, args, { stdio: 'inherit' });
  writeFileSync(receipt, wanted);
}
