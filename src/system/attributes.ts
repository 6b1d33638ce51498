// Node has no calls for extended attributes and ACLs, so the system's own tools read and write them, where there are any.

import { spawnSync } from 'node:child_process';
import { isOnPath } from './files.ts';

/** The attributes of files, by path, each as the lines that its tool prints. */
export type Attributes = Map<string, string>;

const KEPT = '^(user\\.|system\\.(posix|nfs4)_acl)';
/** The first knows ACLs too. The second is on most systems that have any. */
const READERS = [
  { file: 'getfattr', args: ['-hd', '-m', KEPT, '-e', 'hex', '--absolute-names', '--'] },
  { file: 'getfacl', args: ['-spnP', '--'] },
];
const PATHS_PER_CALL = 400;
const MAX_OUTPUT_BYTES = 64 * 1024 ** 2;
const HEAD = '# file: ';

/** Files that have none are left out. */
export function readAttributes(paths: readonly string[]): Attributes {
  const found: Attributes = new Map();
  const reader = process.platform === 'linux' && READERS.find(({ file }) => isOnPath(file, process.env));
  for (let at = 0; reader && at < paths.length; at += PATHS_PER_CALL) {
    const args = [...reader.args, ...paths.slice(at, at + PATHS_PER_CALL)];
    const { stdout } = spawnSync(reader.file, args, { encoding: 'utf8', maxBuffer: MAX_OUTPUT_BYTES });
    for (const [head = '', ...lines] of (stdout ?? '').split('\n\n').map((block) => block.split('\n'))) {
      const own = lines.filter((line) => line && !line.startsWith('#'));
      if (head.startsWith(HEAD)) found.set(unescapePath(head.slice(HEAD.length)), own.join('\n'));
    }
  }
  return found;
}

/** Sets these, and leaves a file's other attributes. */
export function writeAttributes(attributes: Attributes): void {
  for (const file of ['setfattr', 'setfacl']) {
    const input = [...attributes]
      .filter(([, text]) => text !== '' && isAcl(text) === (file === 'setfacl'))
      .map(([path, text]) => `${HEAD}${escapePath(path)}\n${text}\n\n`)
      .join('');
    if (input) spawnSync(file, ['--restore=-'], { input });
  }
}

/** Those of `wanted` to which `present` gives no value. */
export function missingAttributes(wanted: string, present: string | undefined): string {
  if (present === undefined) return wanted;
  const nameOf = (line: string): string => line.replace(/=.*/, '');
  const names = new Set(present.split('\n').map(nameOf));
  const lines = isAcl(wanted) ? [] : wanted.split('\n');
  return lines.filter((line) => !names.has(nameOf(line))).join('\n');
}

function isAcl(text: string): boolean {
  return /^(default:)?user::/.test(text);
}

function escapePath(path: string): string {
  return path.replace(/[\\\n\r]/g, (char) => `\\${char.charCodeAt(0).toString(8).padStart(3, '0')}`);
}

function unescapePath(text: string): string {
  return text.replace(/\\([0-7]{3}|\\)/g, (_, code: string) =>
    code === '\\' ? code : String.fromCharCode(Number.parseInt(code, 8)),
  );
}
