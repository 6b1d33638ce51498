// Reads imports from the source, which is far quicker than `go list`. Build tags are ignored, which only selects more.

import { dirname, sep } from 'node:path';
import { readText } from '../../system/files.ts';
import { isWithin } from '../../system/paths.ts';
import type { ChangedFile, Selection } from '../runner.ts';
import { rememberByStamp, selectImporters } from '../shared/import-graph.ts';
import { isProse } from '../shared/prose.ts';
import { isTestFile } from './outline.ts';
import { folderOf, hasPlainPatterns, ownsPackage, type Project, testsPackage, unitOf } from './project.ts';
import { importsIn, REACHES_OUT, READS_DISK, STARTS_PROGRAM } from './source-text.ts';

interface Source {
  imports: string[];
  embeds: boolean;
  readsDisk: boolean;
  /** It is test code that may build, run or parse any part of the project. */
  opaque: boolean;
}

/** In the graph, a package is its folder, and its tests are that folder with this suffix. */
const TESTS = '\0tests';
const readSource = rememberByStamp((path): Source => {
  const text = readText(path);
  const imports = importsIn(text);
  const forTests = isTestFile(path) || imports.includes('testing') || text.includes('"go"');
  return {
    imports,
    embeds: text.includes('//go:embed'),
    readsDisk: READS_DISK.test(text),
    opaque: forTests && (STARTS_PROGRAM.test(text) || imports.some((name) => REACHES_OUT.test(name))),
  };
});

export function selectPackages(project: Project, changed: readonly ChangedFile[]): Selection {
  if (!hasPlainPatterns(project)) return { kind: 'all', likely: [] };
  const { root, view, replacements } = project;
  const beside = replacements.map(({ dir }) => dir).filter((dir) => isWithin(view.top, dir) && !isWithin(root, dir));
  const files = [root, ...beside].flatMap((dir) => view.files(dir)).filter(({ path }) => isCode(project, path));
  const sources = new Map(files.map((file) => [file.path, readSource(file)]));
  const starts = changed.map(({ path }) => nodesUsing(project, path, sources));
  const selection = selectImporters(
    graphOf(project, sources),
    starts.flatMap((nodes) => nodes ?? []).map((path) => ({ path })),
    (node) => {
      const dir = node.slice(0, -TESTS.length);
      return node.endsWith(TESTS) && testsPackage(project, dir) ? unitOf(project.root, dir) : undefined;
    },
  );
  const compiling = changed.flatMap(({ path }) => (isCode(project, path) ? unitOf(root, dirname(path)) : []));
  if (!starts.includes(undefined)) return selection.kind === 'none' ? selection : { ...selection, compiling };
  return { kind: 'all', likely: selection.kind === 'none' ? [] : selection.likely, compiling };
}

/** The nodes that use a file directly; undefined if any may. */
function nodesUsing(project: Project, path: string, sources: Map<string, Source>): string[] | undefined {
  const nodesWhere = (uses: (source: Source, dir: string) => boolean): string[] =>
    [...sources].filter(([file, source]) => uses(source, dirname(file))).map(([file]) => nodeOf(file));
  const embedders = nodesWhere(({ embeds }, dir) => embeds && isWithin(dir, path));
  // Code of a nested or vendored module arrives under an import path that we do not follow.
  if (isCode(project, path))
    return testsPackage(project, dirname(path)) || ownsPackage(project, dirname(path))
      ? [nodeOf(path), ...embedders]
      : undefined;
  const holder = testdataHolder(project, path);
  if (holder === undefined && !isProse(path)) return undefined;
  // A shared testdata folder may be read through a library, from any package below its holder.
  const neighbours = holder === undefined ? [] : nodesWhere((_, dir) => isWithin(holder, dir));
  const ownTests = neighbours.filter((node) => node.endsWith(TESTS));
  return [...ownTests, ...embedders, ...nodesWhere(({ readsDisk }) => readsDisk)];
}

function graphOf(project: Project, sources: Map<string, Source>): Map<string, { imports: string[]; opaque: boolean }> {
  const graph = new Map<string, { imports: string[]; opaque: boolean }>();
  for (const [path, { imports, opaque }] of sources) {
    const dir = dirname(path);
    // A package without tests is still built by `go test`.
    if (!graph.has(dir + TESTS)) graph.set(dir + TESTS, { imports: [dir], opaque: false });
    const node = graph.get(nodeOf(path)) ?? { imports: [], opaque: false };
    node.imports.push(...imports.flatMap((name) => folderOf(project, name) ?? []));
    node.opaque ||= opaque;
    graph.set(nodeOf(path), node);
  }
  return graph;
}

function nodeOf(file: string): string {
  return isTestFile(file) ? dirname(file) + TESTS : dirname(file);
}

function isCode(project: Project, path: string): boolean {
  return path.endsWith('.go') && testdataHolder(project, path) === undefined;
}

function testdataHolder({ root }: Project, path: string): string | undefined {
  const at = path.indexOf(`${sep}testdata${sep}`, root.length);
  return at < 0 ? undefined : path.slice(0, at);
}
