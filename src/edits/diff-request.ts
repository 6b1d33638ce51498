import { parsePatch, type StructuredPatch, type StructuredPatchHunk } from 'diff';
import { messageOf } from '../system/errors.ts';
import { excerpt } from '../system/excerpt.ts';
import { Rejection } from '../system/rejection.ts';
import { toLf } from './lines.ts';
import type { Hunk, Request } from './request.ts';

const NO_FILE = '/dev/null';
const PLAIN_MODE = '100644';

/** The requests that a unified diff stands for, in plain or in git's style. */
export function parseDiff(text: string): Request[] {
  const files = parseFiles(text).filter((file) => file.oldFileName !== undefined || file.hunks.length > 0);
  // A copy is of its source as it was before the diff, wherever git lists it.
  return files.toSorted((a, b) => Number(b.isCopy ?? false) - Number(a.isCopy ?? false)).flatMap(toRequests);
}

function parseFiles(text: string): StructuredPatch[] {
  if (/^GIT binary patch\r?$/m.test(text)) throw new Rejection('A binary diff cannot be applied.');
  if (/^index \S+ 120000\r?$/m.test(text)) throw new Rejection('A diff cannot change a symlink. Use ln.');
  // When even the headers end in CRLF, that comes from the way the diff travelled, not from the files.
  const isAllCrlf = !/(?<!\r)\n/.test(text);
  try {
    return parsePatch(isAllCrlf ? toLf(text) : text);
  } catch (error) {
    throw new Rejection(`The diff is malformed: ${excerpt(messageOf(error), 120)}`);
  }
}

function toRequests(file: StructuredPatch): Request[] {
  const [from, path] = namesOf(file);
  const hunks = file.hunks.map(toHunk);
  if (file.isDelete || path === NO_FILE) {
    return [hunks.length > 0 ? { kind: 'patch', path: from, action: 'delete', hunks } : { kind: 'delete', path: from }];
  }
  if (file.isBinary) throw new Rejection(`${path}: a binary diff cannot be applied.`);
  if (file.newMode !== undefined && !(file.isCreate && file.newMode === PLAIN_MODE)) {
    throw new Rejection(`${path}: a diff cannot set mode ${file.newMode}. Leave that out, and use chmod or ln.`);
  }
  if (file.isCreate || from === NO_FILE) return [{ kind: 'patch', path, action: 'create', hunks }];
  const patches: Request[] = hunks.length > 0 ? [{ kind: 'patch', path, action: 'modify', hunks }] : [];
  if (file.isCopy) return [{ kind: 'copy', path, from }, ...patches];
  if (file.isRename) return [{ kind: 'copy', path, from }, { kind: 'delete', path: from }, ...patches];
  if (hunks.length === 0) throw new Rejection(`${path}: the diff has no hunk for it.`);
  return patches;
}

function namesOf({ oldFileName: from, newFileName: to }: StructuredPatch): [string, string] {
  if (!from || !to || `${from}${to}`.includes('\0')) throw new Rejection('A hunk of the diff names no file.');
  const isPrefixed = (from === NO_FILE || from.startsWith('a/')) && (to === NO_FILE || to.startsWith('b/'));
  return isPrefixed ? [from.replace(/^a\//, ''), to.replace(/^b\//, '')] : [from, to];
}

function toHunk({ oldStart, newStart, lines }: StructuredPatchHunk): Hunk {
  if (Number.isNaN(oldStart)) throw new Rejection('A hunk of the diff has no line numbers. Write @@ -12,3 +12,4 @@.');
  const hasNoLineEnd = (index: number): boolean => lines[index + 1]?.startsWith('\\') ?? false;
  return {
    start: Math.max(oldStart - 1, 0),
    newStart: Math.max(newStart - 1, 0),
    lines: lines
      .map((line, index) => ({ sign: line[0] ?? ' ', text: line.slice(1) + (hasNoLineEnd(index) ? '' : '\n') }))
      .filter(({ sign }) => sign !== '\\'),
  };
}
