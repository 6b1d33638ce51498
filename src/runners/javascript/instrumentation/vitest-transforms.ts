// Decides which of Vite's transforms may serve another run. An index file can bring in hundreds, at milliseconds each.

import { basename, dirname } from 'node:path';
import { entriesOf, readText } from '../../../system/files.ts';
import type { Environment } from './vitest-api.ts';

/** What these make of a script depends on its text, the settings and the names of files. Any other plugin may read anything. */
const BUILT_IN =
  /^(alias|(vitest|builtin):.*|vite:((css|worker|asset|import-|dynamic-import-|wasm-|html-|client-|modulepreload-).*|optimized-deps|pre-alias|resolve|esbuild|oxc|json|define))$/;
const SCRIPT = /^[^?]*\.[cm]?[jt]sx?$/;
/** Vite expands these by searching the disk. */
const SEARCH = /\bimport\.meta\.(glob|url)|\bimport\s*\((?!\s*(['"])[^'"]*\2\s*[,)])/;

/** Starts noting what is transformed, and gives the function that drops whatever may be stale. */
export function trackTransforms({ plugins, pluginContainer, moduleGraph }: Environment): () => void {
  const dropAll = (): void => moduleGraph.invalidateAll();
  const hasForeignPlugin = plugins.some(
    ({ name, transform, resolveId, load }) => (transform || resolveId || load) && !BUILT_IN.test(name),
  );
  if (hasForeignPlugin) return dropAll;

  const sources = new Map<string, string>();
  /** A new file beside a module can change what an import means, even one that git ignores. */
  const listings = new Map<string, string>();
  const transform = pluginContainer.transform.bind(pluginContainer);
  pluginContainer.transform = (source, id, ...rest) => {
    if (SCRIPT.test(id) && !SEARCH.test(source)) sources.set(id, source);
    else sources.delete(id);
    for (const folder of foldersOf(id)) if (!listings.has(folder)) listings.set(folder, listingOf(folder));
    return transform(source, id, ...rest);
  };

  return () => {
    if ([...listings].some(([folder, listing]) => listingOf(folder) !== listing)) {
      listings.clear();
      return dropAll();
    }
    for (const [id, module] of moduleGraph.idToModuleMap) {
      if (!sources.has(id) || sources.get(id) !== readText(id)) moduleGraph.invalidateModule(module);
    }
  };
}

/** `a/index.js` loses its imports to a new `a.js`. */
function foldersOf(path: string): string[] {
  return basename(path).startsWith('index.') ? [dirname(path), dirname(dirname(path))] : [dirname(path)];
}

function listingOf(folder: string): string {
  return entriesOf(folder)
    .map(({ name }) => name)
    .join('/');
}
