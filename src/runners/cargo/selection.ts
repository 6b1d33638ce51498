import { basename, dirname, join, resolve } from 'node:path';
import { readText } from '../../system/files.ts';
import { isWithin } from '../../system/paths.ts';
import type { ChangedFile, Nearness, Selection } from '../runner.ts';
import { rememberByStamp } from '../shared/import-graph.ts';
import { isProse } from '../shared/prose.ts';
import { type Crate, type Target, withDependents } from './crate.ts';
import type { Project } from './project.ts';

interface Source {
  path: string;
  /** The names of the files that it may compile in: by `mod`, `#[path]` or `include_str!`. */
  borrows: string[];
  /** The folders that its `#[path]` attributes lead to. A module there may declare any other below it. */
  borrowedFolders: string[];
  readsDisk: boolean;
  /** It may build or start another crate's program. */
  startsCargo: boolean;
}

const BORROWED = /(?:#\[path\s*=|\binclude(?:_str|_bytes)?!)[^;\]]*?([^"/\\]+\.\w+)"|\bmod (\w+);/g;
const MODULE_PATH = /#\[(?:cfg_attr\([^\]]*?,\s*)?path\s*=\s*"([^"]+)"/g;
const DOC_LINE = /^[ \t]*\/\/[/!].*/gm;
const READS_DISK = /\b(?:read_dir|read_to_string|File::open|fs::read|WalkDir|glob|include_dir|RustEmbed)\b|\.md"/;
const STARTS_CARGO = /"(?:cargo|CARGO)"|\bcargo_bin|\bescargot\b|\bcurrent_exe\b|target\/(?:debug|release)/;
const readSource = rememberByStamp((path): Source => {
  const text = readText(path);
  const borrows = [...text.matchAll(BORROWED)].map(([, file, module]) => file ?? `mod ${module}`);
  const borrowedFolders = [...text.matchAll(MODULE_PATH)].map(([, named = '']) =>
    resolve(dirname(path), named.endsWith('.rs') ? dirname(named) : named),
  );
  return { path, borrows, borrowedFolders, readsDisk: READS_DISK.test(text), startsCargo: STARTS_CARGO.test(text) };
});

export function selectTargets(
  { root, view }: Project,
  crates: readonly Crate[] | undefined,
  changed: readonly ChangedFile[],
): Selection {
  if (!crates) return { kind: 'all', likely: [] };
  const files = view.files(root).filter(({ path }) => path.endsWith('.rs'));
  const sources = files.map(readSource);
  const reached = changed.map(({ path }) => targetsUsing(path, crates, sources));
  const selected = [...new Set(reached.flatMap((targets) => targets ?? []))];
  const units = selected.map(({ unit }) => unit);
  // Part of a crate is not worth a start of its own: Cargo builds a crate's targets side by side.
  const nearest = selected.filter(({ crate }) => crate === selected[0]?.crate);
  const likely = nearest.length < selected.length ? nearest.map(({ unit }) => unit) : [];
  const everything = crates.every(({ targets }) => targets.every(({ unit }) => units.includes(unit)));
  const nearness = { likely, ...distancesOf(changed, crates) };
  if (reached.includes(undefined) || everything) return { kind: 'all', ...nearness };
  return units.length > 0 ? { kind: 'units', units, ...nearness } : { kind: 'none' };
}

/** Other crates are far, and so are doctests, since each run compiles them all. */
function distancesOf(changed: readonly ChangedFile[], crates: readonly Crate[]): Pick<Nearness, 'compiling' | 'far'> {
  const owners = changed.map(({ path }) => ownerOf(path, crates));
  const far = crates.flatMap((crate) => crate.targets.filter(({ kind }) => kind === 'doc' || !owners.includes(crate)));
  const compiling = changed.flatMap((file) => targetsCompiling(file, crates));
  return { compiling: compiling.map(({ unit }) => unit), far: far.map(({ unit }) => unit) };
}

/** Those that may have the file among their own modules, and the doctests if it changed one. */
function targetsCompiling({ path, before = '', after = '' }: ChangedFile, crates: readonly Crate[]): Target[] {
  const { dir = '', targets = [] } = ownerOf(path, crates) ?? {};
  if (isEntry(path, crates)) return targets.filter(({ source }) => source === path);
  const docsIn = (text: string): string => (path.endsWith('.rs') ? (text.match(DOC_LINE)?.join('\n') ?? '') : text);
  const changesDoctests = docsIn(before) !== docsIn(after) && /```|~~~/.test(docsIn(after));
  const isInSrc = isWithin(join(dir, 'src'), path);
  return targets.filter(({ kind, source }) =>
    kind === 'doc' ? changesDoctests : isInSrc ? kind === 'lib' || kind === 'bin' : isWithin(dirname(source), path),
  );
}

/** Undefined if any target may use the file. */
function targetsUsing(path: string, crates: readonly Crate[], sources: readonly Source[]): Target[] | undefined {
  const name = basename(path);
  const reachedFrom = (uses: (source: Source) => boolean): Target[] =>
    sources.filter(uses).flatMap((source) => targetsBuiltFrom(source.path, crates));
  if (isProse(name)) return reachedFrom(({ borrows, readsDisk }) => readsDisk || borrows.includes(name));
  if (!name.endsWith('.rs') || !ownerOf(path, crates)) return undefined;

  const own = targetsBuiltFrom(path, crates);
  const isModuleOf = (source: Source): boolean =>
    dirname(source.path) === dirname(path) && source.borrows.includes(`mod ${basename(name, '.rs')}`);
  const borrowers = reachedFrom(
    (source) =>
      source.borrows.includes(name) ||
      source.borrowedFolders.some((folder) => isWithin(folder, path)) ||
      (isModuleOf(source) && isEntry(path, crates)),
  );
  const rootedHere = crates.filter(({ dir, targets }) =>
    targets.some(({ source }) => !isWithin(dir, resolve(source)) && isWithin(dirname(resolve(source)), path)),
  );
  const sharerDirs = rootedHere.map(({ dir }) => dir);
  const sharers = withDependents(crates, sharerDirs).flatMap(({ targets }) => targets);
  const isProgram = own.some(({ kind }) => kind !== 'test' && kind !== 'bench');
  const starters = sources.filter(({ startsCargo }) => startsCargo && isProgram);
  return [...own, ...borrowers, ...sharers, ...starters.flatMap((source) => targetsBuiltFrom(source.path, crates))];
}

function targetsBuiltFrom(path: string, crates: readonly Crate[]): Target[] {
  const crate = ownerOf(path, crates);
  if (!crate) return [];
  const ofKind = (...kinds: Target['kind'][]): Target[] => crate.targets.filter(({ kind }) => kinds.includes(kind));
  const entries = crate.targets.filter(({ source }) => source === path);
  // Integration tests can start the crate's programs.
  if (isEntry(path, crates)) return [...entries, ...(entries.some(({ kind }) => kind === 'bin') ? ofKind('test') : [])];
  if (isWithin(join(crate.dir, 'tests'), path)) return ofKind('test', 'lib', 'bin', 'bench', 'example');
  return withDependents(crates, [crate.dir]).flatMap(({ targets }) => targets);
}

/** Whether the file is the root of a target that no other target links to. */
function isEntry(path: string, crates: readonly Crate[]): boolean {
  const entries = ownerOf(path, crates)?.targets.filter(({ source }) => source === path) ?? [];
  return entries.length > 0 && entries.every(({ kind }) => kind !== 'lib' && kind !== 'doc');
}

function ownerOf(path: string, crates: readonly Crate[]): Crate | undefined {
  return crates.filter(({ dir }) => isWithin(dir, path)).sort((a, b) => b.dir.length - a.dir.length)[0];
}
