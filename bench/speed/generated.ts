// Projects of any size.

import type { Rig } from './rig.ts';

/** Writes a project, and gives the path of a leaf: a source file that only its own tests use. */
export type Generator = (rig: Rig, scale: number) => string;

const MODULES = 100;
const TREE_FILES = 100_000;
/** Past 250,000 paths the gate takes no snapshots. */
const MAX_TREE_FILES = 200_000;

export function generatePytest(rig: Rig, scale: number): string {
  rig.write('pytest.ini', '[pytest]\npythonpath = .\ntestpaths = tests\n');
  rig.write('app/__init__.py', '');
  rig.write('app/core.py', 'BASE = 1\n');
  for (const n of range(MODULES * scale)) {
    rig.write(`app/m${n}.py`, `from app.core import BASE\n\n\ndef f():\n    return BASE + ${n}\n`);
    rig.write(`tests/test_m${n}.py`, `from app.m${n} import f\n\n\ndef test_f():\n    assert f() == ${n + 1}\n`);
  }
  return 'app/m7.py';
}

/** Twenty files to a folder, three folders deep. */
export function generateTree(rig: Rig, scale: number): string {
  const pathOf = (n: number): string =>
    `d${Math.floor(n / 8000)}/d${Math.floor(n / 400) % 20}/d${Math.floor(n / 20) % 20}/f${n}.js`;
  rig.write('package.json', '{}');
  for (const n of range(Math.min(TREE_FILES * scale, MAX_TREE_FILES))) rig.write(pathOf(n), `// ${n % 1000}\n`);
  return pathOf(7);
}

function range(length: number): number[] {
  return Array.from({ length }, (_, n) => n);
}
