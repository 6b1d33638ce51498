// Finds the configuration and the setup that a test run loads.

import { basename, dirname, resolve, sep } from 'node:path';
import { isWithin, relativePosix } from '../../../system/paths.ts';
import type { Package } from '../manifest.ts';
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

export function findSetup(project: Project, graph: Graph): Setup {
  const { root, tool, view } = project;
  const configs = findConfigs(project, graph);
  const sharesProcess = tool === 'mocha';
  const fixtures = [
    ...configs.flatMap((path) => namedIn(view.read(path) ?? '', [dirname(path), root], graph)),
    ...namedInManifests(root, graph),
    ...[...graph.files.values()]
      .filter((file) => isWithin(root, file.path))
      .filter((file) => file.path.includes(`${sep}__mocks__${sep}`) || (sharesProcess && scanFile(file).sharesState))
      .map(({ path }) => path),
  ];
  return { configs, fixtures };
}

const CONFIG =
  /^((vite|vitest|jest|babel|ava)([.-].*)?[.-](config|workspace|projects|preset)\b.*|\.(mocharc|babelrc|nycrc|swcrc).*|mocha\.opts)$/;
/** Babel and SWC look for their settings beside each file. These tools look in a subfolder only when told to. */
const LOOKS_AT_ROOT = /^(vite|vitest|jest)\b/;
const OTHER_FOLDERS = /\b(projects|workspaces?|root|rootDir|preset)\b/;
const INSTALLED_CONFIG = /(from |require\()['"](?!\.|vitest\/)[^'"]*config/;
const SETUP_SETTING = /\b(setupFiles|globalSetup)/;

/** An example, a benchmark or a web site in the project has a configuration too, which no test run loads. */
export function findConfigs({ root, call, view }: Project, graph: Graph): string[] {
  const command = [...call.argv, ...ownValuesOf(call)].join(' ');
  const found = [...graph.files.keys()].filter((path) => CONFIG.test(basename(path)) && areInLine(dirname(path), root));
  const nested = found.filter((path) => LOOKS_AT_ROOT.test(basename(path)) && !isWithin(dirname(path), root));
  const certain = [...found.filter((path) => !nested.includes(path)), ...namedIn(command, [root], graph)];
  const reached = [...reachableFrom([...certain, ...namedInManifests(root, graph)], graph)]
    .filter((path) => CODE_FILE.test(path) || found.includes(path))
    .map((path) => ({ path, text: view.read(path) ?? '' }));

  const settings = [
    command,
    ...packagesAround(root, graph).map(({ toolSettings }) => toolSettings),
    ...reached.map(({ path, text }) => `${basename(path)} ${text}`),
  ];
  const mayLoadAny = settings.some((text) => OTHER_FOLDERS.test(text) || INSTALLED_CONFIG.test(text));
  const isInNamedFolder = (path: string): boolean => command.includes(relativePosix(root, path).replace(/\/.*/, ''));
  const parts = reached
    .filter(({ path, text }) => nested.includes(path) || SETUP_SETTING.test(text))
    .map(({ path }) => path);
  return [...new Set([...certain, ...parts, ...(mayLoadAny ? nested : nested.filter(isInNamedFolder))])];
}

/** A package manager's variables name the package's own files, which no test loads for that. */
function ownValuesOf({ env }: Project['call']): string[] {
  return Object.entries(env).flatMap(([name, value]) => (/^(npm_|PATH$|NODE_PATH$)/.test(name) ? [] : value));
}

/** The code that the tools' settings in a `package.json` name. */
function namedInManifests(root: string, graph: Graph): string[] {
  return packagesAround(root, graph).flatMap(({ dir, toolSettings }) => namedIn(toolSettings, [dir], graph));
}

/** The packages in, at and above `root`. */
function packagesAround(root: string, graph: Graph): Package[] {
  return graph.packages.filter(({ dir }) => areInLine(dir, root));
}

function areInLine(dir: string, other: string): boolean {
  return isWithin(dir, other) || isWithin(other, dir);
}

/** Settings that list files without loading them. */
const LISTING =
  /\b(entry|input|include|exclude|collectCoverageFrom)["']?\s*:\s*(\[[^\]]*\]|(['"]).*?\3|[\w.]+\([^)]*\))/g;
const WORD = /[\w@.~/<>$-]+/g;

/** The code that the words of a command or a configuration may name, as seen from any of `dirs`. */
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
