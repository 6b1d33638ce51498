// Jest's `moduleNameMapper` and the aliases of Vite and Babel give any name another meaning, even a package's.
// Settings are code, so only their keys are read. What a key leaves of a name is looked for in every path.

import { basename, sep } from 'node:path';
import { indexBy, remembered } from '../../../system/collections.ts';
import { attempt } from '../../../system/errors.ts';
import type { Module } from '../../shared/import-graph.ts';
import type { Read } from '../manifest.ts';
import { type Graph, reachableFrom } from './graph.ts';
import { scanFile } from './scan.ts';

/** Gives the part of a name that goes into the target: empty if there is none, undefined if the name does not match. */
type Mapping = (specifier: string) => string | undefined;

const MAPS_NAMES = /\b(moduleNameMapper|alias(es)?)\b/i;
const STRING = String.raw`(['"\x60])((?:\\.|(?!\1)[^\\\n])+)\1`;
/** A key whose value is `$1` only drops an extension. */
const QUOTED_KEY = new RegExp(String.raw`${STRING}\]?\s*:(?!\s*['"]\$1['"])`, 'g');
const PLAIN_KEY = /[{,]\s*([\w$]+)\s*:/g;
const FOUND_STRING = new RegExp(String.raw`\bfind\s*:\s*(?:new RegExp\()?${STRING}`, 'g');
const FOUND_PATTERN = /\bfind\s*:\s*\/((?:\\.|\[[^\]\n]*\]|[^/\n])+)\//g;
const RELATIVE = /^(\.\.?\/)+/;

/** `graph`, with the imports that the mappings in `configs` and in the manifests may add. */
export function withMappedNames(graph: Graph, configs: readonly string[], read: Read): Graph {
  const parts = [...reachableFrom(configs, graph)].filter(
    (path) => graph.files.has(path) && basename(path) !== 'package.json',
  );
  const texts = [...parts.map((path) => read(path) ?? ''), ...graph.packages.map(({ toolSettings }) => toolSettings)];
  if (!texts.some((text) => MAPS_NAMES.test(text))) return graph;
  const mappings = texts.flatMap(mappingsIn);
  // Each file, under the stem of its own name and of each folder above it.
  const byPart = indexBy(graph.files.keys(), (path) => path.split(sep).map(stemOf).filter(Boolean));

  const follow = remembered((specifier): Module => {
    const rests = mappings.flatMap((map) => map(specifier.replace(/\?.*/, '')) ?? []);
    const imports = rests.flatMap((rest) => {
      const stems = rest.split('/').map(stemOf).filter(Boolean);
      return (byPart.get(stems.at(-1) ?? '') ?? []).filter((path) => stems.every((stem) => path.includes(sep + stem)));
    });
    // A relative name that maps to one fixed file is a stub's, and a file that the settings name runs every test.
    return { imports, opaque: rests.length > 0 && imports.length === 0 && !RELATIVE.test(specifier) };
  });
  const moduleOf = remembered((path): Module => {
    const file = graph.files.get(path);
    const all = [graph.moduleOf(path), ...(file ? scanFile(file).specifiers.map(follow) : [])];
    return { imports: all.flatMap(({ imports }) => imports), opaque: all.some(({ opaque }) => opaque) };
  });
  return { ...graph, moduleOf };
}

function mappingsIn(text: string): Mapping[] {
  const captured = (pattern: RegExp): string[] => [...text.matchAll(pattern)].map((match) => match.at(-1) ?? '');
  const strings = [...captured(QUOTED_KEY), ...captured(FOUND_STRING)].map((key) => key.replace(/\\(.)/g, '$1'));
  // To jest, each key is a pattern.
  const patterns = [...strings.filter((key) => /[$^(]/.test(key)), ...captured(FOUND_PATTERN)];
  return [...[...strings, ...captured(PLAIN_KEY)].map(byPrefix), ...patterns.map(byPattern)];
}

function byPrefix(key: string): Mapping {
  const folder = key.endsWith('/') ? key : `${key}/`;
  return (specifier) => (`${specifier}/`.startsWith(folder) ? specifier.slice(folder.length) : undefined);
}

function byPattern(source: string): Mapping {
  const pattern = attempt(() => new RegExp(source));
  return (specifier) => {
    const match = pattern?.exec(specifier);
    return match ? [...match.slice(1), specifier.slice(match.index + match[0].length)].join('/') : undefined;
  };
}

function stemOf(name: string): string {
  return name.replace(/\..*/, '');
}
