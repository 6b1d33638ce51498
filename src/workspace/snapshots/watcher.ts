import { randomUUID } from 'node:crypto';
import { type FSWatcher, type Stats, statfsSync, unlinkSync, watch, writeFileSync } from 'node:fs';
import { readText } from '../../system/files.ts';
import { ancestors } from '../../system/paths.ts';
import { native } from '../native-path.ts';
import type { Store } from '../state/store.ts';

/** ext4, btrfs, XFS, ZFS, F2FS, tmpfs and overlayfs. On network and FUSE mounts, other machines' writes raise no event. */
const LOCAL_FILE_SYSTEMS = new Set([0xef53, 0x9123683e, 0x58465342, 0x2fc12fc1, 0xf2f52010, 0x01021994, 0x794c7630]);
const DEFAULT_QUEUE_LENGTH = 16_384;
const CATCH_UP_MS = 1000;

/** Knows which folders of a tree have not changed since they were read. Whenever it cannot be sure, none is quiet. */
export class Watcher {
  private readonly watches = new Map<string, FSWatcher>();
  /** Each quiet folder's stamp. A folder hears nothing when one above it moves, and another may then have its name. */
  private readonly quiet = new Map<string, string>();
  /** The kernel drops events once its queue is full, and Node does not pass that on. */
  private readonly safeEventCount = queueLength() / 4;
  private events = 0;

  /** Only inotify queues an event before the write returns, which `catchUp` relies on. */
  static isReliable(root: string): boolean {
    return process.platform === 'linux' && LOCAL_FILE_SYSTEMS.has(statfsSync(root).type);
  }

  constructor(
    private readonly root: string,
    private readonly cookies: Store,
  ) {}

  /** Whether nothing has changed in or below `dir`. */
  isQuiet(dir: string, stats: Stats | undefined): boolean {
    return this.quiet.get(dir) === stampOf(stats);
  }

  /** Call it before reading `dir`. */
  watch(dir: string, stats: Stats | undefined): void {
    // The name may now belong to another folder, so the watch is made anew before the old one goes.
    const stale = this.watches.get(dir);
    try {
      const watcher = watch(native(dir), { persistent: false }, () => this.notice(dir));
      watcher.on('error', () => this.distrust());
      this.watches.set(dir, watcher);
      this.quiet.set(dir, stampOf(stats));
    } catch {
      this.disturb(dir);
    }
    stale?.close();
  }

  /** Stops watching `dir` and all below it. */
  forget(dir: string): void {
    if (!this.watches.has(dir)) return;
    for (const [path, watcher] of this.watches) {
      if (path !== dir && !path.startsWith(`${dir}/`)) continue;
      watcher.close();
      this.watches.delete(path);
      this.quiet.delete(path);
    }
  }

  disturb(dir: string): void {
    for (const folder of ancestors(dir, this.root)) this.quiet.delete(folder);
  }

  distrust(): void {
    this.quiet.clear();
  }

  /** Waits until every write made before now has been heard of: events arrive in order, so one of our own comes last. */
  async catchUp(): Promise<void> {
    // Named anew each time, because events of the last one may still be queued.
    const cookie = randomUUID();
    let cookieWatch: FSWatcher | undefined;
    let timer: NodeJS.Timeout | undefined;
    const isCurrent = await new Promise<boolean>((resolve) => {
      timer = setTimeout(resolve, CATCH_UP_MS, false);
      const path = this.cookies.reserve(cookie);
      cookieWatch = watch(this.cookies.dir, (_, name) => name === cookie && resolve(true));
      writeFileSync(path, '');
      unlinkSync(path);
    }).catch(() => false);
    clearTimeout(timer);
    cookieWatch?.close();
    if (!isCurrent || this.events > this.safeEventCount) this.distrust();
    this.events = 0;
  }

  private notice(dir: string): void {
    this.events++;
    this.disturb(dir);
  }
}

function stampOf(stats: Stats | undefined): string {
  return `${stats?.ino}:${stats?.ctimeMs}`;
}

function queueLength(): number {
  return Number(readText('/proc/sys/fs/inotify/max_queued_events')) || DEFAULT_QUEUE_LENGTH;
}
