// Sets up what the tests drive. A missing toolchain is an error: no test is ever skipped.

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { execa } from 'execa';

const TOOLCHAINS: Record<string, string> = {
  git: '--version',
  python3: '--version',
  cargo: '--version',
  go: 'version',
  make: '--version',
  cc: '--version',
  mvn: '--version',
};
const VENV = '.tools/python';
const PYTHON_PACKAGES = ['pytest>=8', 'pytest-xdist', 'pytest-cov'];

const checks = Object.entries(TOOLCHAINS).map(async ([tool, flag]) =>
  (await execa(tool, [flag], { reject: false })).failed ? [tool] : [],
);
const missing = (await Promise.all(checks)).flat();
if (missing.length > 0) {
  console.error(`The tests run real toolchains. Install these and put them on PATH: ${missing.join(', ')}.`);
  process.exit(1);
}

const receipt = `${VENV}/installed`;
if (!existsSync(receipt) || readFileSync(receipt, 'utf8') !== PYTHON_PACKAGES.join()) {
  await execa('python3', ['-m', 'venv', '--clear', VENV], { stdio: 'inherit' });
  await execa(`${VENV}/bin/python`, ['-m', 'pip', 'install', '--quiet', ...PYTHON_PACKAGES], { stdio: 'inherit' });
  writeFileSync(receipt, PYTHON_PACKAGES.join());
}
