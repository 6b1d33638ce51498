import { Rejection } from '../system/rejection.ts';
import { decodeText, editText, withoutBom } from './encoding.ts';
import { Mismatch } from './nearest.ts';
import { applyHunks } from './patching.ts';
import { replaceEntries } from './replacement.ts';
import { type Request, refuseOversize } from './request.ts';

export interface Disk {
  /** The real absolute path. With `followLink: false`, a symlink stands for itself. */
  locate(path: string, options?: { followLink?: boolean }): string;
  read(path: string): Buffer | undefined;
}

export interface Write {
  path: string;
  /** Undefined for a delete. */
  content: Buffer | undefined;
}

/** The final content of each file that `requests` name, or a rejection if any part of them does not fit. */
export function planWrites(requests: readonly Request[], disk: Disk): Write[] {
  const planned = new Map<string, Buffer | undefined>();
  const read = (path: string): Buffer | undefined => (planned.has(path) ? planned.get(path) : disk.read(path));
  const locate = (path: string, followLink: boolean): string => {
    const unfollowed = disk.locate(path, { followLink: false });
    // A link that an earlier request deleted leads nowhere any more.
    return followLink && !planned.has(unfollowed) ? disk.locate(path) : unfollowed;
  };
  for (const request of requests) {
    const path = locate(request.path, !deletes(request));
    const current = read(path);
    const source = request.kind === 'copy' ? read(locate(request.from, true)) : undefined;
    try {
      if (request.kind === 'copy' && locate(request.from, true) !== locate(request.from, false))
        throw new Rejection(`its source ${request.from} is a symlink, which a diff cannot move or copy. Use mv or ln.`);
      const content = nextContent(request, current, source);
      refuseOversize(content?.length ?? 0);
      planned.set(path, content);
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
      const label = labelOf(request, requests);
      error.message = `${label}: ${error.message}`;
      if (error instanceof Mismatch) {
        const copied = requests.flatMap((other) => (other.kind === 'copy' ? [locate(other.from, true)] : []));
        error.quoting = `${label}: ${error.quoting}`;
        error.sources = [path, locate(request.path, false), ...copied];
      }
      throw error;
    }
  }
  return Array.from(planned, ([path, content]) => ({ path, content }));
}

const EMPTY = Buffer.alloc(0);

function nextContent(request: Request, current: Buffer | undefined, source: Buffer | undefined): Buffer | undefined {
  switch (request.kind) {
    case 'write':
      return Buffer.from(request.content);
    case 'delete':
      existing(current);
      return undefined;
    case 'copy':
      if (!source) throw new Rejection(`its source ${request.from} does not exist.`);
      if (current) throw new Rejection('it exists already.');
      return source;
    case 'replace': {
      const creates = request.dialect === 'old_string' && request.entries[0]?.find === '';
      const before = creates ? (current ?? EMPTY) : existing(current);
      const texts = request.entries.flatMap(({ find, put }) => [find, put]);
      return editText(before, texts, (text) => replaceEntries(text, request.entries, request.dialect));
    }
    case 'patch':
      return patch(request, current);
  }
}

function patch({ action, hunks }: Request & { kind: 'patch' }, current: Buffer | undefined): Buffer | undefined {
  if (action === 'create' && current?.length) throw new Rejection('the diff creates it, but it exists already.');
  const texts = hunks.flatMap(({ lines }) => lines.map(({ text }) => text));
  const next = editText(action === 'create' ? EMPTY : existing(current), texts, (text) => applyHunks(text, hunks));
  if (action !== 'delete') return next;
  if (withoutBom(decodeText(next) ?? next.toString()) !== '')
    throw new Rejection('it has more lines than the diff deletes.');
  return undefined;
}

function existing(content: Buffer | undefined): Buffer {
  if (!content) throw new Rejection('no such file.');
  return content;
}

function deletes(request: Request): boolean {
  return request.kind === 'delete' || (request.kind === 'patch' && request.action === 'delete');
}

function labelOf(request: Request, requests: readonly Request[]): string {
  const sharesFile = requests.some((other) => other !== request && other.path === request.path);
  return sharesFile && request.kind === 'replace'
    ? `${request.path} (request ${requests.indexOf(request) + 1})`
    : request.path;
}
