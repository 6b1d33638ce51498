import Module from 'node:module';

interface Loading {
  exports: object;
  load(this: Loading, filename: string): void;
}

/** Gives whoever requires a module whose path matches other values for some of its exports. */
export function overrideExports<Exports>(path: RegExp, override: (real: Exports) => Partial<Exports>): void {
  const prototype = Module.prototype as unknown as Loading;
  const { load } = prototype;
  prototype.load = function (filename) {
    load.call(this, filename);
    if (!path.test(filename.replaceAll('\\', '/'))) return;
    // Bundlers define exports as getters, which cannot be changed in place.
    const own = Object.getOwnPropertyDescriptors(override(this.exports as Exports));
    this.exports = Object.defineProperties({}, { ...Object.getOwnPropertyDescriptors(this.exports), ...own });
  };
}
