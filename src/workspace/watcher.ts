import { type FSWatcher, statfsSync, watch } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { ancestors } from '../system/paths.ts';
import { statOf } from './entry.ts';
import { native } from './native-path.ts';
import type { Store } from './store.ts';

/** ext4, btrfs, XFS, ZFS, F2FS, tmpfs and overlayfs. On network and FUSE mounts, other machines' writes raise no event. */
const LOCAL_FILE_SYSTEMS = new Set([0xef53, 0x9123683e, 0x58465342, 0x2fc12fc1, 0xf2f52010, 0x01021994, 0x794c7630]);
/** The kernel drops events in silence once 16,384 are queued. */
const SAFE_EVENT_COUNT = 4000;
const CATCH_UP_MS = 1000;

/** Knows which folders of a tree have not changed since they were read. Whenever it cannot be sure, none is quiet. */
export class Watcher {
  private readonly watches = new Map<string, FSWatcher>();
  private readonly quiet = new Set<string>();
  private events = 0;

  /** Only inotify queues an event before the write returns, which `catchUp` relies on. */
  static isReliable(root: string): boolean {
    return process.platform === 'linux' && LOCAL_FILE_SYSTEMS.has(statfsSync(root).type);
  }

  constructor(
    private readonly root: string,
    private readonly cookies: Store,
  ) {}

  isQuiet(dir: string): boolean {
    return this.quiet.has(dir);
  }

  /** Call it before reading `dir`. */
  watch(dir: string): void {
    // The name may now belong to another folder, so the watch is made anew before the old one goes.
    const stale = this.watches.get(dir);
    try {
      const watcher = watch(native(dir), { persistent: false }, (event, name) => this.notice(dir, event, name));
      this.watches.set(
        dir,
        watcher.on('error', () => this.quiet.clear()),
      );
      this.quiet.add(dir);
    } catch {
      this.disturb(dir);
    }
    stale?.close();
  }

  disturb(dir: string): void {
    for (const folder of ancestors(dir, this.root)) this.quiet.delete(folder);
  }

  /** Waits until every write made before now has been heard of: events arrive in order, so one of our own comes last. */
  async catchUp(): Promise<void> {
    this.cookies.reserve('cookie');
    let cookieWatch: FSWatcher | undefined;
    const heard = new Promise<boolean>((resolve) => {
      cookieWatch = watch(this.cookies.dir, () => resolve(true));
      this.cookies.writeBytes('cookie', '');
    });
    const isCurrent = await Promise.race([heard, delay(CATCH_UP_MS, false, { ref: false })]).catch(() => false);
    cookieWatch?.close();
    if (!isCurrent || this.events > SAFE_EVENT_COUNT) this.quiet.clear();
    this.events = 0;
  }

  private notice(dir: string, event: string, name: string | null): void {
    this.events++;
    this.disturb(dir);
    // A folder that moves takes its subfolders along, and they hear nothing.
    const moved = `${dir}/${name}`;
    if (event !== 'rename' || !this.watches.has(moved)) return;
    for (const [path, watcher] of this.watches) {
      if (path !== moved && !path.startsWith(`${moved}/`)) continue;
      this.quiet.delete(path);
      if (statOf(path)) continue;
      watcher.close();
      this.watches.delete(path);
    }
  }
}
