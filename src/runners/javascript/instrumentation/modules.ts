import { readFileSync } from 'node:fs';
import Module from 'node:module';
import { fileURLToPath } from 'node:url';
import { statIfPresent } from '../../../system/files.ts';
import { guarded } from './channel.ts';

interface Loading {
  exports: object;
  load(this: Loading, filename: string): void;
}

/** Gives whoever requires a module whose path matches something else for its exports. */
export function replaceExports<Exports extends object>(path: RegExp, replace: (real: Exports) => Exports): void {
  const prototype = Module.prototype as unknown as Loading;
  const { load } = prototype;
  prototype.load = function (filename) {
    load.call(this, filename);
    if (path.test(filename.replaceAll('\\', '/'))) this.exports = guarded(replace)(this.exports as Exports);
  };
}

/** A copy, since bundlers define exports as getters that cannot be changed. */
export function overriding<Exports extends object>(real: Exports, own: Partial<Exports>): Exports {
  const descriptors = { ...Object.getOwnPropertyDescriptors(real), ...Object.getOwnPropertyDescriptors(own) };
  return Object.create(Object.getPrototypeOf(real), descriptors);
}

/** Of the package in `home`. */
export function majorOf(home: string): number {
  return Number.parseInt((JSON.parse(readFileSync(`${home}/package.json`, 'utf8')) as { version: string }).version, 10);
}

/** Takes a path, a file URL or an id of Vite's. */
export function pathOfId(id: string): string {
  return id.startsWith('file:///') ? fileURLToPath(id) : id.replace(/^\/@fs(?=\/)|\?.*/g, '');
}

/** Without the change time, which also moves when a run clears the access time to see what its tests read. */
export function versionOf(path: string): string {
  const stats = statIfPresent(path);
  return `${stats?.ino} ${stats?.size} ${stats?.mtimeMs.toFixed()}`;
}
