// What a change took out of the product that other code may still use, and how such a use looks.

import { basename, extname } from 'node:path';
import { changedLines } from '../../edits/hunks.ts';
import { textsIn } from '../../languages/texts.ts';
import type { ChangedFile } from '../../runners/runner.ts';
import { relativePosix } from '../../system/paths.ts';
import { literalPattern } from '../../system/patterns.ts';

export interface Removal {
  text: string;
  /** Whether a line of the file with this `source` uses it. */
  isUsedBy(line: string, source: string): boolean;
  /** Whether another file of the product has it too. */
  isOfferedBy(path: string, source: string): boolean;
}

const ROUTE = /^\/[a-z][\w/:{}<>[\].-]*$/i;
const ROUTE_PARAMETER = /^[:{<[]/;
/** A page whose path is its route, as in Next.js, Nuxt, SvelteKit and Astro. */
const PAGE =
  /\/(?:(?:app|routes)(\/.+)\/\+?(?:page|route|server)|pages(\/.+?)(?:\/index)?)\.([jt]sx?|vue|svelte|astro)$/;
const EXPORT = [
  /^export (?:declare |abstract |async )*(?:function\*?|class|const|let|var|enum|interface|type) ([\w$]+)/gm,
  /^(?:module\.)?exports\.([\w$]+) *=/gm,
  /^(?:(?:async )?def|class) ([a-zA-Z]\w*)/gm,
  /^(?:func|type) ([A-Z]\w*)/gm,
  /^pub (?:async )?(?:fn|struct|enum|trait) (\w+)/gm,
];
/** Each has the names that it imports, and where from. */
const IMPORT = [
  /\b(?:import|const)\s[\w\s,]*\{(?<names>[^{}]*)\}\s*(?:from|= require\()\s*["'](?<from>[^"']+)/g,
  /^from (?<from>\S+) import (?<names>\([^)]*|.*)/gm,
  /^use (?<from>\w+)::(?<names>[^;]*)/gm,
];
const MIN_LENGTH = 4;

/** Strings, routes, test ids and the texts of tags. `root` is that of the file's project. */
export function removedTexts({ path, before = '', after }: ChangedFile, root: string): Removal[] {
  const lines = new Set(changedLines(before, after ?? '').removed);
  const texts = (lines.size > 0 ? textsIn(path, before) : [])
    .filter(({ text, line, isPattern }) => lines.has(line) && text.length >= MIN_LENGTH && !isPattern)
    .map(({ text }) => (ROUTE.test(text) ? route(text) : literal(text)))
    .filter((removal) => !removal.isOfferedBy(path, after ?? ''));
  const page = after === undefined && routeOfPage(path, root);
  // Links to a page that is gone do not bring it back.
  return page ? [{ ...route(page), isOfferedBy: (other) => routeOfPage(other, root) === page }, ...texts] : texts;
}

/** Exported functions, classes and the like. `modules` are the words by which an import may name the file. */
export function removedNames({ path, before = '', after = '' }: ChangedFile, modules: readonly string[]): Removal[] {
  const own = [basename(path, extname(path)), ...modules];
  const isOwn = (from: string): boolean => own.some((word) => wordPattern(word).test(from));
  return exportsOf(before)
    .filter((name) => !wordPattern(name).test(after))
    .map((name) => {
      const word = wordPattern(name);
      const qualified = new RegExp(`(?<![\\w.])(${own.map(literalPattern).join('|')})(\\.|::)${word.source}`);
      const imports = (source: string): boolean =>
        IMPORT.flatMap((pattern) => [...source.matchAll(pattern)]).some(
          ({ groups: { names = '', from = '' } = {} }) => word.test(names) && isOwn(from),
        );
      return {
        text: name,
        isUsedBy: (line, source) => word.test(line) && (qualified.test(line) || imports(source)),
        isOfferedBy: (_, source) => source.includes(name) && exportsOf(source).includes(name),
      };
    });
}

function literal(text: string): Removal {
  const plain = literalPattern(text);
  // An id may also stand in a selector: `#pay`, `[data-test=pay]`.
  const inSelector = /^[\w-]+$/.test(text) ? `|["'\`\\w ]#${plain}(?![\\w-])|=${plain}\\]` : '';
  const use = new RegExp(`["'\`/]${plain}["'\`/]${inSelector}`, 'i');
  return { text, isUsedBy: (line) => use.test(line), isOfferedBy: (_, source) => source.includes(text) };
}

function route(text: string): Removal {
  const segments = text.replace(/\/$/, '').split('/');
  const path = segments.map((segment) => (ROUTE_PARAMETER.test(segment) ? '[^/"\'`]+' : literalPattern(segment)));
  const use = new RegExp(`(["'\`}*]|//[\\w.:-]+)${path.join('/')}/?["'\`?#]`);
  return { text, isUsedBy: (line) => use.test(line), isOfferedBy: (_, source) => use.test(source) };
}

/** A folder in brackets only groups pages. */
function routeOfPage(path: string, root: string): string | undefined {
  const [, ofApp, ofPages] = PAGE.exec(`/${relativePosix(root, path)}`) ?? [];
  return (ofApp ?? ofPages)?.replace(/\/\([^/]*\)/g, '');
}

function exportsOf(source: string): string[] {
  return EXPORT.flatMap((pattern) => [...source.matchAll(pattern)].flatMap((match) => match[1] ?? []));
}

function wordPattern(word: string): RegExp {
  return new RegExp(`(?<![\\w$-])${literalPattern(word)}(?![\\w$-])`);
}
