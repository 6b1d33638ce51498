// Finds the configuration that a test run loads. An example, a benchmark or a web site in the project has one too.

import { basename, dirname } from 'node:path';
import { isWithin, relativePosix } from '../../../system/paths.ts';
import type { Package } from '../manifest.ts';
import type { Project } from '../project.ts';
import { type Graph, reachableFrom } from './graph.ts';
import { namedIn } from './named-files.ts';
import { CODE_FILE } from './scan.ts';

const CONFIG =
  /^((vite|vitest|jest|babel)([.-].*)?[.-](config|workspace|projects|preset)\b.*|\.(mocharc|babelrc|nycrc|swcrc).*|mocha\.opts)$/;
/** Babel and SWC look for their settings beside each file. These tools look in a subfolder only when told to. */
const LOOKS_AT_ROOT = /^(vite|vitest|jest)\b/;
const OTHER_FOLDERS = /\b(projects|workspaces?|root|rootDir|preset)\b/;
const INSTALLED_CONFIG = /(from |require\()['"](?!\.|vitest\/)[^'"]*config/;
const SETUP_SETTING = /\b(setupFiles|globalSetup)/;

export function findConfigs({ root, script, view }: Project, graph: Graph): string[] {
  const command = script.steps
    .flatMap(({ kind, argv, env }) => (kind === 'check' ? [] : [...argv, ...Object.values(env)]))
    .join(' ');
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
  const mayLoadAny =
    script.steps.some(({ kind }) => kind === 'members') ||
    settings.some((text) => OTHER_FOLDERS.test(text) || INSTALLED_CONFIG.test(text));
  const isInNamedFolder = (path: string): boolean => command.includes(relativePosix(root, path).replace(/\/.*/, ''));
  const parts = reached
    .filter(({ path, text }) => nested.includes(path) || SETUP_SETTING.test(text))
    .map(({ path }) => path);
  return [...new Set([...certain, ...parts, ...(mayLoadAny ? nested : nested.filter(isInNamedFolder))])];
}

/** The code that the tools' settings in a `package.json` name. */
export function namedInManifests(root: string, graph: Graph): string[] {
  return packagesAround(root, graph).flatMap(({ dir, toolSettings }) => namedIn(toolSettings, [dir], graph));
}

/** The packages in, at and above `root`. */
function packagesAround(root: string, graph: Graph): Package[] {
  return graph.packages.filter(({ dir }) => areInLine(dir, root));
}

function areInLine(dir: string, other: string): boolean {
  return isWithin(dir, other) || isWithin(other, dir);
}
