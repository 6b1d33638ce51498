import { basename, dirname, resolve, sep } from 'node:path';
import { isWithin } from '../../../system/paths.ts';
import type { Project } from '../project.ts';
import type { Graph } from './graph.ts';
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
/** Settings that list files without loading them. */
const LISTING =
  /\b(entry|input|include|exclude|collectCoverageFrom)["']?\s*:\s*(\[[^\]]*\]|(['"]).*?\3|[\w.]+\([^)]*\))/g;
const WORD = /[\w@.~/<>$-]+/g;

export function findSetup({ root, script, site }: Project, graph: Graph): Setup {
  const concernsSuite = (dir: string): boolean => isWithin(root, dir) || isWithin(dir, root);
  const named = (text: string, dirs: readonly string[]): string[] =>
    (text.replace(LISTING, '').match(WORD) ?? [])
      .map((word) => word.replace(/^(<rootDir>)?\//, ''))
      .filter((word) => /\w/.test(word))
      .flatMap((word) => dirs.flatMap((dir) => filesNamed(resolve(dir, word), graph)));

  const files = [...graph.files.values()];
  const configs = [
    ...files.map(({ path }) => path).filter((path) => CONFIG.test(basename(path)) && concernsSuite(dirname(path))),
    ...script.steps.flatMap(({ kind, argv, env }) =>
      kind === 'check' ? [] : named([...argv, ...Object.values(env)].join(' '), [root]),
    ),
  ];
  const sharesProcess = script.tools.includes('mocha');
  const fixtures = [
    ...configs.flatMap((path) => named(site.read(path) ?? '', [dirname(path), root])),
    ...graph.packages.flatMap(({ dir, toolSettings }) => (concernsSuite(dir) ? named(toolSettings, [dir]) : [])),
    ...files
      .filter((file) => isWithin(root, file.path))
      .filter((file) => file.path.includes(`${sep}__mocks__${sep}`) || (sharesProcess && scanFile(file).sharesState))
      .map(({ path }) => path),
  ];
  return { configs, fixtures };
}

/** A folder in a setting is a place to look in, not its index file. */
function filesNamed(path: string, graph: Graph): string[] {
  return graph.filesAt(path).filter((found) => {
    const file = graph.files.get(found);
    const isFolderOfCode = dirname(found) === path && /^(src|lib|app)$/.test(basename(path));
    return file && CODE_FILE.test(found) && !isFolderOfCode && !scanFile(file).holdsTests;
  });
}
