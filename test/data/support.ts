import { execa } from 'execa';
import { planAllSuites } from '../../src/gate/plan/all-suites.ts';
import { openContext } from '../../src/sessions/context.ts';
import { edit, PROGRAM } from '../support/gated.ts';

export const SHOP = {
  'pytest.ini': '[pytest]\n',
  '.gitignore': '.env\n__pycache__\n*.sqlite3*\ninstance/\n',
  'price.py': 'def sale(cents):\n    return cents // 2\n',
  'test_price.py': 'import price\n\n\ndef test_sale():\n    assert price.sale(200) == 100\n',
};
export const HARMLESS = edit('price.py', 'cents // 2', 'int(cents / 2)');
export const BREAKING = edit('price.py', 'cents // 2', 'cents // 3');
export const INIT = ['init', '--harness', 'claude-code'];

export function plan({ root, env }) {
  return planAllSuites(openContext({ cwd: root, env }));
}

/** Runs `init` on a terminal. Each question gets the answer whose key it holds, or else a bare Enter. */
export async function initAtTerminal({ root, env }, answers = {}) {
  const command = [process.execPath, PROGRAM, ...INIT].join(' ');
  const child = execa('script', ['-qec', command, '/dev/null'], { cwd: root, env, extendEnv: false, reject: false });
  let line = '';
  child.stdout.on('data', (chunk) => {
    line = (line + chunk).split('\n').at(-1) ?? '';
    if (!/\[y\/n\] /i.test(line)) return;
    child.stdin.write(`${Object.entries(answers).find(([key]) => line.includes(key))?.[1] ?? ''}\n`);
    line = '';
  });
  return child;
}
