import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import type { z } from 'zod';
import { ifPresent } from '../../system/errors.ts';
import { readIfPresent } from '../../system/files.ts';
import { flush } from '../../system/flush.ts';
import { readJson } from '../../system/json.ts';
import { ancestors } from '../../system/paths.ts';

/** A private folder of keepgreen's own state, outside any project. Every write is atomic. */
export class Store {
  constructor(readonly dir: string) {}

  within(...names: string[]): Store {
    return new Store(join(this.dir, ...names));
  }

  children(): Store[] {
    return this.list().map((name) => this.within(name));
  }

  /** Its own path, which exists afterwards. */
  make(): string {
    fs.mkdirSync(this.dir, { recursive: true, mode: 0o700 });
    return this.dir;
  }

  /** The path of `name`, whose folder exists afterwards. */
  reserve(name: string): string {
    const path = join(this.dir, name);
    fs.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    return path;
  }

  list(): string[] {
    return (ifPresent(() => fs.readdirSync(this.dir)) ?? []).filter((name) => !name.endsWith('.draft'));
  }

  sizeOf(name: string): number {
    return fs.statSync(join(this.dir, name), { throwIfNoEntry: false })?.size ?? 0;
  }

  readBytes(name: string): Buffer | undefined {
    return readIfPresent(join(this.dir, name));
  }

  /** A damaged file reads as absent: it must not stop every later call. */
  read<T>(name: string, schema: z.ZodType<T>): T | undefined {
    return readJson(schema, join(this.dir, name));
  }

  /** Reads and removes a file. Of several who try, one gets it. */
  take<T>(name: string, schema: z.ZodType<T>): T | undefined {
    // Under a name of our own, so that what is written meanwhile is not removed unread.
    const taken = `${name}.${process.pid}.draft`;
    return ifPresent(() => {
      fs.renameSync(join(this.dir, name), join(this.dir, taken));
      const value = this.read(taken, schema);
      this.remove(taken);
      return value;
    });
  }

  writeBytes(name: string, bytes: Buffer | string): void {
    const path = join(this.dir, name);
    const draft = `${path}.${process.pid}.draft`;
    const write = (): true => {
      fs.writeFileSync(draft, bytes, { mode: 0o600 });
      return true;
    };
    if (!ifPresent(write)) {
      this.reserve(name);
      write();
    }
    fs.renameSync(draft, path);
  }

  write(name: string, value: unknown): void {
    this.writeBytes(name, JSON.stringify(value));
  }

  /** Replacing a file makes ext4 start writing to the disk, which costs many times more than a look. */
  updateBytes(name: string, text: string): void {
    if (this.readBytes(name)?.toString() !== text) this.writeBytes(name, text);
  }

  update(name: string, value: unknown): void {
    this.updateBytes(name, JSON.stringify(value));
  }

  /** Waits until these files, and the folders that lead to them, would outlast a power cut. */
  flush(names: readonly string[]): void {
    const top = dirname(dirname(dirname(this.dir)));
    for (const path of new Set(names.flatMap((name) => ancestors(join(this.dir, name), top)))) flush(path);
  }

  remove(name: string): void {
    fs.rmSync(join(this.dir, name), { recursive: true, force: true });
  }

  removeAll(): void {
    this.remove('.');
  }
}
