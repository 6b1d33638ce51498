import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const read = (path) => fs.readFileSync(path, 'utf8');

/** The code that Node loads before the module at `path` starts. */
function loadedWith(path) {
  const imports = [...read(path).matchAll(/^(?:import|import .* from|\} from) "(\.[^"]+)";$/gm)];
  return read(path) + imports.map(([, name]) => read(join(dirname(path), name))).join('');
}

test('the gate is bundled once', () => {
  const bundles = fs.readdirSync('dist', { recursive: true }).filter((name) => /\.[cm]?js$/.test(name));
  expect(bundles.filter((name) => read(join('dist', name)).includes('// src/gate/judge.ts'))).toHaveLength(1);
});

test.each(['main.js', 'daemon.js', 'index.js', 'pi.js'])('%s loads the gate without the MCP SDK', (name) => {
  const code = loadedWith(join('dist', name));
  expect([code.includes('// src/gate/judge.ts'), code.includes('@modelcontextprotocol')]).toEqual([true, false]);
});

test('the thin client loads no other package and none of the gate', () => {
  expect(read('dist/keepgreen.cjs')).not.toMatch(/^\/\/ (\S*node_modules|src\/gate)\/|chunks\//m);
});
