import { parseJsonInput } from '../system/json-input.ts';
import { Rejection } from '../system/rejection.ts';
import { parseDiff } from './diff-request.ts';
import { withoutBom } from './encoding.ts';
import { parseShape } from './shapes.ts';

type TextEdit = { oldText: string; newText: string; replaceAll?: boolean };
type StringEdit = { old_string: string; new_string: string; replace_all?: boolean };

/** What to do to one file. */
export type FileRequest = ({ path: string } | { file_path: string }) &
  (
    | TextEdit
    | StringEdit
    /** Each is matched against the original. */
    | { edits: readonly TextEdit[] }
    /** Each is applied to the result of the one before. */
    | { edits: readonly StringEdit[] }
    | { content: string }
    | { delete: true }
  );

/** One atomic change. */
export type ChangeRequest = FileRequest | readonly FileRequest[];

export interface Entry {
  find: string;
  put: string;
  everywhere: boolean;
}

/** pi and Claude Code name an entry's keys differently, and each spelling brings its harness's rules. */
export type Dialect = 'oldText' | 'old_string';

export interface Hunk {
  /** Where the diff expects it, from 0. */
  start: number;
  /** The same, once the hunks before it are applied. */
  newStart: number;
  /** Each with its line end, if it has one. */
  lines: { sign: string; text: string }[];
}

export type Request =
  | { kind: 'replace'; path: string; dialect: Dialect; entries: Entry[] }
  | { kind: 'write'; path: string; content: string }
  | { kind: 'delete'; path: string }
  | { kind: 'copy'; path: string; from: string }
  | { kind: 'patch'; path: string; action: 'create' | 'modify' | 'delete'; hunks: Hunk[] };

export const MAX_REQUEST_BYTES: number = 64 * 1024 * 1024;

/** A larger file could not be stored, and so could not be put back. */
export function refuseOversize(bytes: number): void {
  if (bytes > MAX_REQUEST_BYTES) throw new Rejection(`it would grow past ${MAX_REQUEST_BYTES / 1024 ** 2} MB.`);
}

const EXAMPLE = 'Send {"path","oldText","newText"}, {"path","content"}, an array of those, or a unified diff.';

/** Reads a change from a value, from JSON text or from a unified diff. */
export function parseRequests(input: unknown): Request[] {
  const requests = typeof input === 'string' ? parseText(withoutBom(input)) : parseValue(input);
  if (requests.length === 0) throw new Rejection(`The change names no file. ${EXAMPLE}`);
  checkSize(requests.flatMap(textsOf));
  return requests;
}

function parseText(text: string): Request[] {
  checkSize([text]);
  if (text.trim() === '') throw new Rejection(`The input is empty. ${EXAMPLE}`);
  if (/^\s*[[{]/.test(text)) return parseValue(parseJsonInput(text, 'The input'));
  if (/^(diff --git |--- .*\r?\n\+\+\+ )/m.test(text)) return parseDiff(text);
  throw new Rejection(`The input is neither JSON nor a diff with --- and +++ lines. ${EXAMPLE}`);
}

function parseValue(value: unknown): Request[] {
  if (!Array.isArray(value)) return [parseShape(value, 'The request')];
  return Array.from(value, (item, index) => parseShape(item, `Request ${index + 1}`));
}

function textsOf(request: Request): string[] {
  if (request.kind === 'write') return [request.content];
  return request.kind === 'replace' ? request.entries.flatMap(({ find, put }) => [find, put]) : [];
}

function checkSize(texts: readonly string[]): void {
  if (texts.reduce((bytes, text) => bytes + Buffer.byteLength(text), 0) > MAX_REQUEST_BYTES) {
    throw new Rejection(`The change is over ${MAX_REQUEST_BYTES / 1024 / 1024} MB. Send it in parts.`);
  }
}
