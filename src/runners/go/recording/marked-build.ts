// The overlay that puts marked files and the probe into a build. Nothing is written to the project.

import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { reachable } from '../../../system/collections.ts';
import { digest } from '../../../system/digest.ts';
import { readIfPresent, readText } from '../../../system/files.ts';
import { installedVersion, probePath } from '../../../system/installation.ts';
import { tryParseJson } from '../../../system/json.ts';
import { isWithin } from '../../../system/paths.ts';
import type { Job, Unit } from '../../runner.ts';
import { keepNewest } from '../../shared/newest-files.ts';
import { isTestFile } from '../outline.ts';
import { folderOf, type Project } from '../project.ts';
import { importsIn } from '../source-text.ts';
import { goFilesIn } from '../test-files.ts';
import { type Entry, entrySchema, markFile, OURS, opacityIn } from './marking.ts';
import type { MarkedFiles } from './traces.ts';

export interface MarkedBuild {
  /** From a path of the project to the file that stands in for it. */
  overlay: Record<string, string>;
  files: MarkedFiles;
  /** A file that could not be marked may run code out of sight. */
  isOpaque: boolean;
}

interface Source {
  path: string;
  /** Undefined if it is not UTF-8. */
  text?: string;
}

const VERSIONS_OF_FILE = 2;
const ID_LENGTH = 10;
const PACKAGE_CLAUSE = /^package (\S+?)(?:_test)?(?=[\s;])/m;
const entriesSchema = z.array(entrySchema);

/** Files are read from the disk in every run: an overlay of other bytes would test those. */
export function markPackages(project: Project, units: readonly Unit[], { cache }: Job): MarkedBuild {
  const sources = sourcesOf(project, units);
  const release = installedVersion();
  const overlay: Record<string, string> = {};
  const files = new Map<string, { path: string; entries: Entry[] }>();
  let isOpaque = false;
  for (const { path, text } of [...sources.values()].flat()) {
    const id = digest(`${release} ${path} ${text}`).slice(0, ID_LENGTH);
    const standIn = join(cache, 'marked', digest(path), `${id}.go`);
    const entries = text === undefined ? [] : (storedEntries(standIn) ?? storeMarked(standIn, path, text, id));
    if (entries.length > 0) {
      overlay[path] = standIn;
      files.set(id, { path, entries });
    } else isOpaque ||= text === undefined || opacityIn(path, text)(text);
  }
  for (const unit of units) {
    const dir = resolve(project.root, unit);
    const name = packageNameOf(sources.get(dir) ?? []);
    if (name) overlay[join(dir, `${OURS}_test.go`)] = storeProbe(cache, name, unit);
  }
  return { overlay, files, isOpaque };
}

export function logNameOf(unit: Unit): string {
  return digest(unit);
}

/** By folder: the files of `units`, and those of the project's packages that they import. */
function sourcesOf(project: Project, units: readonly Unit[]): Map<string, Source[]> {
  const tested = new Set(units.map((unit) => resolve(project.root, unit)));
  const sources = new Map<string, Source[]>();
  reachable(tested, (dir) => {
    const own = goFilesIn(dir)
      .filter((path) => tested.has(dir) || !isTestFile(path))
      .map(readSource);
    sources.set(dir, own);
    const imported = new Set(own.flatMap(({ text = '' }) => importsIn(text)));
    return [...imported]
      .flatMap((name) => folderOf(project, name) ?? [])
      .filter((one) => isWithin(project.view.top, one));
  });
  return sources;
}

function readSource(path: string): Source {
  const text = readText(path);
  // Go refuses such a file, and must still do so.
  const isText = !text.includes('\uFFFD') || readIfPresent(path)?.equals(Buffer.from(text));
  return { path, text: isText ? text.replace(/^\uFEFF/, '') : undefined };
}

/** Undefined if it has no tests, and so needs no probe. */
function packageNameOf(sources: readonly Source[]): string | undefined {
  const tests = sources.filter(({ path }) => isTestFile(path));
  const { text = '' } = tests.find((one) => !one.text?.includes('build ignore')) ?? tests[0] ?? {};
  return PACKAGE_CLAUSE.exec(text)?.[1];
}

/** A stand-in ends with a comment that lists its entries. It has none if the file cannot be marked. */
function storedEntries(standIn: string): Entry[] | undefined {
  const text = readText(standIn);
  return tryParseJson(entriesSchema, text.slice(text.lastIndexOf('\n// ') + '\n// '.length));
}

function storeMarked(standIn: string, path: string, source: string, id: string): Entry[] {
  const { text = '', entries = [] } = markFile(path, source, id) ?? {};
  store(standIn, `${text}\n// ${JSON.stringify(entries)}`);
  return entries;
}

function storeProbe(cache: string, packageName: string, unit: Unit): string {
  const template = readFileSync(probePath('keepgreen_probe.go'), 'utf8');
  const text = template.replace('PACKAGE', packageName).replace('LOG_NAME', logNameOf(unit));
  const standIn = join(cache, 'marked', logNameOf(unit), `${OURS}${digest(text)}.go`);
  if (!existsSync(standIn)) store(standIn, text);
  return standIn;
}

function store(path: string, text: string): void {
  keepNewest(join(path, '..'), VERSIONS_OF_FILE);
  writeFileSync(`${path}.${process.pid}`, text);
  renameSync(`${path}.${process.pid}`, path);
}
