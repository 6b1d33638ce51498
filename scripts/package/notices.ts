import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** esbuild heads the code of each module with its path. */
const MODULE_HEAD = /^\/\/ (\S*node_modules\/(?:@[^/\s]+\/)?[^/\s]+)\//gm;

const GRAMMARS = 'node_modules/@vscode/tree-sitter-wasm';

/** The licence of every package that has code in dist/. */
export function bundledNotices(): string {
  const bundles = readdirSync('dist', { recursive: true, encoding: 'utf8' }).filter((name) => /\.[cm]?js$/.test(name));
  const folders = bundles.flatMap((name) =>
    [...readFileSync(join('dist', name), 'utf8').matchAll(MODULE_HEAD)].flatMap(([, folder]) => folder ?? []),
  );
  if (folders.length === 0) throw new Error('No bundled package was found in dist/.');
  const notices = new Set([...new Set([...folders, GRAMMARS])].map(noticeOf).sort());
  return ['keepgreen bundles the packages below.\n', ...notices].join(`\n${'-'.repeat(80)}\n`);
}

function noticeOf(folder: string): string {
  const read = (name: string): string => readFileSync(join(folder, name), 'utf8').trim();
  const { name, version, license } = JSON.parse(read('package.json')) as Record<string, string>;
  const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  return `${[`${name} ${version} (${license})`, ...texts.map(read)].join('\n\n')}\n`;
}
