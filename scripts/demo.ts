// Gates a good edit, a breaking edit and a `sed -i` on a copy of examples/shop.

import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { execa } from 'execa';

const STEPS: [title: string, command: string][] = [
  [
    'A good edit',
    `echo '{"path": "src/price.js", "oldText": "(cents * percent) / 100", "newText": "Math.round((cents * percent) / 100)"}' | keepgreen apply`,
  ],
  [
    'A breaking edit',
    `echo '{"path": "src/price.js", "oldText": "cents - ", "newText": "cents + "}' | keepgreen apply`,
  ],
  ['A breaking sed -i', "keepgreen exec -- sed -i.bak 's/100/10/' src/price.js"],
  ['The file now', 'cat src/price.js'],
];

const scratch = mkdtempSync(join(tmpdir(), 'keepgreen-demo-'));
try {
  const [cwd, bin] = [join(scratch, 'shop'), join(scratch, 'bin')];
  cpSync('examples/shop', cwd, { recursive: true });
  mkdirSync(bin);
  symlinkSync(resolve('dist/keepgreen.cjs'), join(bin, 'keepgreen'));
  const env = {
    PATH: `${bin}${delimiter}${process.env.PATH}`,
    KEEPGREEN_HOME: join(scratch, 'state'),
    KEEPGREEN_DAEMON: '0',
  };
  for (const [title, command] of STEPS) {
    console.log(`\n# ${title}\n$ ${command}`);
    await execa('sh', ['-c', command], { cwd, env, stdio: 'inherit', reject: false });
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
