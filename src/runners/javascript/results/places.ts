import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { isWithin } from '../../../system/paths.ts';
import type { Place } from '../../runner.ts';
import type { Thrown } from './events.ts';

const PATTERNS = [
  // A stack frame, with and without a function.
  /^\s*at .*? \((.+):(\d+):\d+\)(?: \{)?$/,
  /^\s*at (?:async )?(.+):(\d+):\d+(?: \{)?$/,
  // Where a syntax error lies, according to Node, Babel, esbuild and Oxc.
  /^((?:file:|\/|\w:\\).+):(\d+)$/,
  /SyntaxError: (.+?): .*\((\d+):\d+\)/,
  /^(.+):(\d+):\d+: ERROR/,
  /╭─\[ ?(.+):(\d+):\d+ ?\]/,
];

/** The places in the project's own code that an error names, deepest first. `root` is where the tool ran. */
export function placesOf({ message, stack }: Thrown, root: string, top: string): Place[] {
  const places = stripVTControlCharacters(`${message}\n${stack}`)
    .split('\n')
    .flatMap((text) => {
      const [, path, line] = PATTERNS.map((pattern) => pattern.exec(text)).find(Boolean) ?? [];
      return path ? [{ file: toPath(path, root), line: Number(line) }] : [];
    })
    .filter(({ file }) => isWithin(top, file) && !/[\\/]node_modules[\\/]/.test(file) && existsSync(file));
  return [...new Map(places.map((place) => [`${place.file}:${place.line}`, place])).values()];
}

function toPath(written: string, root: string): string {
  return written.startsWith('file:///') && URL.canParse(written) ? fileURLToPath(written) : resolve(root, written);
}
