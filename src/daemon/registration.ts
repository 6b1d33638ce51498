import { mkdirSync, readFileSync, readlinkSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join, parse, resolve } from 'node:path';
import { attempt, hasCode } from '../system/errors.ts';
import { daemonPath } from '../system/installation.ts';
import type { Environment } from '../system/process.ts';
import { stateFolder } from '../system/state-folder.ts';
import { findWorkspaceRoot, locate } from '../workspace/root.ts';

/** How to reach a daemon. Each has a socket of its own, so one that is leaving never disturbs its successor. */
export interface Address {
  pid: number;
  socket: string;
  version: string;
  realm: string;
}

/** Where one workspace's daemon leaves its address, in one state folder. Only one daemon is registered there. */
export class Registration {
  readonly folder: string;
  private readonly addressPath: string;

  /** All folders that belong to no workspace share one daemon. */
  static at(cwd: string, env: Environment): Registration {
    const dir = locate(resolve(cwd));
    return new Registration(stateFolder(env), findWorkspaceRoot(dir) ?? parse(dir).root);
  }

  constructor(
    readonly home: string,
    readonly root: string,
  ) {
    this.folder = join(home, 'daemons');
    this.addressPath = this.pathOf('json');
  }

  /** A file of this registration. Two workspaces with one hash would share a daemon, which can serve any folder. */
  pathOf(extension: string): string {
    let hash = 0x811c9dc5;
    for (let index = 0; index < this.root.length; index++)
      hash = Math.imul(hash ^ this.root.charCodeAt(index), 0x01000193);
    return join(this.folder, `${(hash >>> 0).toString(16)}.${extension}`);
  }

  /** A damaged address reads as none. */
  address(): Address | undefined {
    const address = attempt(() => JSON.parse(readFileSync(this.addressPath, 'utf8')) as Address | null);
    return typeof address?.socket === 'string' && address.pid > 1 ? address : undefined;
  }

  prepare(): void {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
  }

  /** False if another daemon was quicker. */
  claim(address: Address): boolean {
    try {
      writeFileSync(this.addressPath, JSON.stringify(address), { flag: 'wx', mode: 0o600 });
      return true;
    } catch (error) {
      if (hasCode(error, 'EEXIST')) return false;
      throw error;
    }
  }

  isHeldBy(address: Address | undefined): boolean {
    return this.address()?.socket === address?.socket;
  }

  /** Removes `address`, or a damaged one, but not that of a successor. */
  remove(address?: Address): void {
    if (this.isHeldBy(address)) rmSync(this.addressPath, { force: true });
    if (address?.socket.endsWith('.sock')) rmSync(address.socket, { force: true });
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
  const namespace = (kind: string): string => attempt(() => readlinkSync(`/proc/self/ns/${kind}`)) ?? '';
  const namespaces = process.platform === 'linux' ? ['mnt', 'pid', 'net'].map(namespace) : [];
  return [process.getuid?.(), ...namespaces].join(' ');
}
