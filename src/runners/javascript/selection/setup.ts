import { basename, dirname, resolve, sep } from 'node:path';
import { isWithin, relativePosix } from '../../../system/paths.ts';
import type { Project } from '../project.ts';
import { type Graph, reachableFrom } from './graph.ts';
import { CODE_FILE, scanFile } from './scan.ts';

/** The code that the tool loads for every test, though no test imports it. */
export interface Setup {
  /** Its configuration, and the files that the script names. */
  configs: string[];
  /** What those name in turn, automatic mocks, and mocha's root hooks. */
  fixtures: string[];
}

const CONFIG =
  /^((vite|vitest|jest|babel)([.-].*)?[.-](config|workspace|projects|preset)\b.*|\.(mocharc|babelrc|nycrc|swcrc).*|mocha\.opts)$/;
/** Babel and SWC look for their settings beside each file. These tools look below the root only when told to. */
const ROOT_CONFIG = /^(vite|vitest|jest)\b/;
/** What may tell them: a list of projects, another root, or settings that an installed package provides. */
const DELEGATION = /\b(projects|workspaces?|root|rootDir|preset)\b|(from |require\()['"](?!\.|vitest\/)[^'"]*config/;
/** Settings that list files without loading them. */
const LISTING =
  /\b(entry|input|include|exclude|collectCoverageFrom)["']?\s*:\s*(\[[^\]]*\]|(['"]).*?\3|[\w.]+\([^)]*\))/g;
const WORD = /[\w@.~/<>$-]+/g;

export function findSetup(project: Project, graph: Graph): Setup {
  const { root, script, site } = project;
  const configs = findConfigs(project, graph);
  const sharesProcess = script.tools.includes('mocha');
  const fixtures = [
    ...configs.flatMap((path) => namedIn(site.read(path) ?? '', [dirname(path), root], graph)),
    ...graph.packages.flatMap(({ dir, toolSettings }) =>
      areInLine(dir, root) ? namedIn(toolSettings, [dir], graph) : [],
    ),
    ...[...graph.files.values()]
      .filter((file) => isWithin(root, file.path))
      .filter((file) => file.path.includes(`${sep}__mocks__${sep}`) || (sharesProcess && scanFile(file).sharesState))
      .map(({ path }) => path),
  ];
  return { configs, fixtures };
}

/** An example, a benchmark or a web site in the project has a configuration too, which the tests never load. */
function findConfigs({ root, script, site }: Project, graph: Graph): string[] {
  const command = script.steps
    .flatMap(({ kind, argv, env }) => (kind === 'check' ? [] : [...argv, ...Object.values(env)]))
    .join(' ');
  const found = [...graph.files.keys()].filter((path) => CONFIG.test(basename(path)) && areInLine(dirname(path), root));
  const nested = found.filter((path) => ROOT_CONFIG.test(basename(path)) && !isWithin(dirname(path), root));
  const loaded = [...found.filter((path) => !nested.includes(path)), ...namedIn(command, [root], graph)];
  if (nested.length === 0) return loaded;

  const imported = [...reachableFrom(loaded, graph)].filter((path) => CODE_FILE.test(path));
  const delegates = [
    command,
    ...graph.packages.flatMap(({ dir, toolSettings }) => (areInLine(dir, root) ? toolSettings : [])),
    ...[...loaded, ...imported].map((path) => `${basename(path)} ${site.read(path)}`),
  ].some((text) => DELEGATION.test(text));
  const topFolderOf = (path: string): string => relativePosix(root, path).replace(/\/.*/, '');
  return [...loaded, ...nested.filter((path) => delegates || command.includes(topFolderOf(path)))];
}

function areInLine(dir: string, other: string): boolean {
  return isWithin(dir, other) || isWithin(other, dir);
}

function namedIn(text: string, dirs: readonly string[], graph: Graph): string[] {
  return (text.replace(LISTING, '').match(WORD) ?? [])
    .map((word) => word.replace(/^(<rootDir>)?\//, ''))
    .filter((word) => /\w/.test(word))
    .flatMap((word) => dirs.flatMap((dir) => filesNamed(resolve(dir, word), graph)));
}

/** A folder in a setting is a place to look in, not its index file. */
function filesNamed(path: string, graph: Graph): string[] {
  return graph.filesAt(path).filter((found) => {
    const file = graph.files.get(found);
    const isFolderOfCode = dirname(found) === path && /^(src|lib|app)$/.test(basename(path));
    return file && CODE_FILE.test(found) && !isFolderOfCode && !scanFile(file).holdsTests;
  });
}
