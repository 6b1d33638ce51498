// Projects of any size. Their tests sleep, so that a suite is slow by the same amount on every machine.

import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../../src/system/installation.ts';
import type { Rig } from './rig.ts';

/** Writes a project, and gives the path of a leaf: a source file that only its own tests use. */
export type Generator = (rig: Rig, scale: number) => string;

const MODULES = 100;
const GO_PACKAGES = 30;
const CRATES = 10;
const SLEEP_MS = 200;
const TREE_FILES = 100_000;
/** Past 250,000 paths the gate takes no snapshots. */
const MAX_TREE_FILES = 200_000;

/** Vitest starts a worker for each test file, so a larger project has more tests per file and no more files. */
export function generateVitest(rig: Rig, scale: number): string {
  rig.write('package.json', JSON.stringify({ type: 'module', scripts: { test: 'vitest run' } }));
  symlinkSync(join(packageRoot, 'node_modules'), join(rig.root, 'node_modules'));
  rig.write('src/core.js', 'export const base = 1;\n');
  for (const file of range(MODULES)) {
    const tests = range(scale).map((part) => {
      const n = file * scale + part;
      rig.write(`src/m${n}.js`, `import { base } from './core.js';\nexport const f${n} = () => base + ${n};\n`);
      const sleep = `await new Promise((wake) => setTimeout(wake, ${SLEEP_MS / scale}));`;
      return `import { f${n} } from '../src/m${n}.js';\ntest('f${n}', async () => {\n  ${sleep}\n  expect(f${n}()).toBe(${n + 1});\n});\n`;
    });
    rig.write(`test/t${file}.test.js`, `import { expect, test } from 'vitest';\n${tests.join('')}`);
  }
  return 'src/m7.js';
}

export function generatePytest(rig: Rig, scale: number): string {
  rig.write('pytest.ini', '[pytest]\npythonpath = .\ntestpaths = tests\n');
  rig.write('app/__init__.py', '');
  rig.write('app/core.py', 'BASE = 1\n');
  for (const n of range(MODULES * scale)) {
    rig.write(`app/m${n}.py`, `from app.core import BASE\n\n\ndef f():\n    return BASE + ${n}\n`);
    const body = `    time.sleep(${SLEEP_MS / scale / 1000})\n    assert f() == ${n + 1}\n`;
    rig.write(`tests/test_m${n}.py`, `import time\n\nfrom app.m${n} import f\n\n\ndef test_f():\n${body}`);
  }
  return 'app/m7.py';
}

export function generateGo(rig: Rig, scale: number): string {
  rig.write('go.mod', 'module bench\n\ngo 1.18\n');
  rig.write('core/core.go', 'package core\n\nconst Base = 1\n');
  for (const n of range(GO_PACKAGES * scale)) {
    rig.write(`p${n}/p.go`, `package p${n}\n\nimport "bench/core"\n\nfunc F() int { return core.Base + ${n} }\n`);
    const body = `\ttime.Sleep(${SLEEP_MS} * time.Millisecond)\n\tif F() != ${n + 1} {\n\t\tt.Fail()\n\t}\n`;
    const imports = 'import (\n\t"testing"\n\t"time"\n)';
    rig.write(`p${n}/p_test.go`, `package p${n}\n\n${imports}\n\nfunc TestF(t *testing.T) {\n${body}}\n`);
  }
  return 'p7/p.go';
}

export function generateCargo(rig: Rig, scale: number): string {
  const manifest = (name: string): string => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n`;
  rig.write('Cargo.toml', '[workspace]\nmembers = ["crates/*"]\nresolver = "2"\n');
  rig.write('crates/base/Cargo.toml', manifest('base'));
  rig.write('crates/base/src/lib.rs', 'pub const BASE: u32 = 1;\n');
  for (const n of range(CRATES * scale)) {
    rig.write(`crates/c${n}/Cargo.toml`, `${manifest(`c${n}`)}\n[dependencies]\nbase = { path = "../base" }\n`);
    rig.write(`crates/c${n}/src/lib.rs`, `pub fn f() -> u32 {\n    base::BASE + ${n}\n}\n`);
    const sleep = `std::thread::sleep(std::time::Duration::from_millis(${SLEEP_MS}));`;
    rig.write(`crates/c${n}/tests/f.rs`, `#[test]\nfn f() {\n    ${sleep}\n    assert_eq!(c${n}::f(), ${n + 1});\n}\n`);
  }
  return 'crates/c7/src/lib.rs';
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
