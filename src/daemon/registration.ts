import { mkdirSync, readFileSync, readlinkSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, parse, resolve } from 'node:path';
import { hasCode } from '../system/errors.ts';
import { daemonPath } from '../system/installation.ts';
import type { Environment } from '../system/process.ts';
import { stateFolder } from '../system/state-folder.ts';
import { findWorkspaceRoot, locate } from '../workspace/root.ts';

/** How to reach a daemon. Each has a socket of its own, so one that is leaving never disturbs its successor. */
export interface Card {
  pid: number;
  socket: string;
  version: string;
  realm: string;
}

/** The place of one workspace's daemon in one state folder. The daemon whose card lies there holds the post. */
export class Post {
  readonly folder: string;
  private readonly cardPath: string;

  /** All folders that belong to no workspace share one daemon. */
  static at(cwd: string, env: Environment): Post {
    const dir = locate(resolve(cwd));
    return new Post(stateFolder(env), findWorkspaceRoot(dir) ?? parse(dir).root);
  }

  constructor(
    readonly home: string,
    readonly root: string,
  ) {
    this.folder = join(home, 'daemons');
    this.cardPath = this.pathOf('json');
  }

  /** A file of this post. Two workspaces with one hash would share a daemon, which can serve any folder. */
  pathOf(extension: string): string {
    let hash = 0x811c9dc5;
    for (let index = 0; index < this.root.length; index++)
      hash = Math.imul(hash ^ this.root.charCodeAt(index), 0x01000193);
    return join(this.folder, `${(hash >>> 0).toString(16)}.${extension}`);
  }

  /** A damaged card reads as none. */
  card(): Card | undefined {
    try {
      const card = JSON.parse(readFileSync(this.cardPath, 'utf8')) as Card;
      return typeof card.socket === 'string' && card.pid > 1 ? card : undefined;
    } catch {
      return undefined;
    }
  }

  prepare(): void {
    mkdirSync(dirname(this.cardPath), { recursive: true, mode: 0o700 });
  }

  /** False if another daemon was quicker. */
  claim(card: Card): boolean {
    try {
      writeFileSync(this.cardPath, JSON.stringify(card), { flag: 'wx', mode: 0o600 });
      return true;
    } catch (error) {
      if (hasCode(error, 'EEXIST')) return false;
      throw error;
    }
  }

  isHeldBy(card: Card | undefined): boolean {
    return this.card()?.socket === card?.socket;
  }

  /** Removes `card`, or a damaged one, but not that of a successor. */
  vacate(card?: Card): void {
    if (this.isHeldBy(card)) rmSync(this.cardPath, { force: true });
    if (card?.socket.endsWith('.sock')) rmSync(card.socket, { force: true });
  }
}

/** Changes whenever keepgreen is built or installed anew. */
export function currentBuild(): string {
  const { ino, size, ctimeMs } = statSync(daemonPath);
  return `${ino}:${size}:${ctimeMs}`;
}

/**
 * The user and, on Linux, the sandbox or container of this process. A daemon serves its own realm alone: elsewhere
 * it would lend its rights to the caller, and paths and process ids would mean something else.
 */
export function currentRealm(): string {
  const namespaces = process.platform === 'linux' ? ['mnt', 'pid', 'net'].map(namespace) : [];
  return [process.getuid?.(), ...namespaces].join(' ');
}

function namespace(kind: string): string {
  try {
    return readlinkSync(`/proc/self/ns/${kind}`);
  } catch {
    return '';
  }
}
