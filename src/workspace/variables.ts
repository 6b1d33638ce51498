// The variables that a suite finds, and those that `env` in keepgreen.json gives it.

import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isDotenvName, parseDotenv } from '../system/dotenv.ts';
import { attempt } from '../system/errors.ts';
import { entriesOf, readText } from '../system/files.ts';
import { ancestors } from '../system/paths.ts';
import type { Environment } from '../system/process.ts';
import type { WorkspaceView } from './view.ts';

export interface DotenvFile {
  path: string;
  /** `elsewhere`: it is for a deployment, and nothing on this machine loads it unasked. */
  purpose: 'development' | 'tests' | 'elsewhere';
  variables: Record<string, string>;
}

const REFERENCE = /\$\{(\w+)(?::?-([^}]*))?\}/g;
const SUFFIXED = /^\$\{(\w+)\}([\w-]+)$/;
const URL_WITH_QUERY = /^([\w+:]+:\/\/[^?]*)(\?.*)$/;
const FOR_TESTS = /(^|[._-])(test(s|ing)?|ci|e2e)([._-]|$)/;
const FOR_ELSEWHERE = /(^|[._-])(prod(uction)?|stag(e|ing)|preview|docker|bak|backup|old)([._-]|$)/;
/** Prisma and some frameworks keep theirs one folder down. */
const DOTENV_FOLDERS = ['.', 'prisma', 'config'];

/** The `env` that applies to the suite in `root`. `${NAME}` is read from the caller's environment, or else from `.env`. */
export function givenVariables(view: WorkspaceView, root: string): Record<string, string> {
  const { env } = view.settings(root);
  const refers = Object.values(env).some((value) => value.includes('${'));
  const known = refers ? personsVariables(dotenvFilesOf(root, view.top), view.env) : {};
  return Object.fromEntries(Object.entries(env).map(([name, value]) => [name, expand(value, known)]));
}

/** Those in `root` and above it. The one that wins comes first. */
export function dotenvFilesOf(root: string, top: string, read: (path: string) => string = readText): DotenvFile[] {
  const dirs = ancestors(root, top).flatMap((dir) => DOTENV_FOLDERS.map((name) => join(dir, name)));
  return dirs.flatMap((dir) =>
    entriesOf(dir)
      // Reading a named pipe, as password managers offer, could wait for ever.
      .filter(({ name }) => isDotenvName(name) && attempt(() => statSync(join(dir, name)).isFile()))
      // `.env.local` wins over `.env`.
      .sort((a, b) => b.name.length - a.name.length)
      .map(({ name }) => join(dir, name))
      .map((path) => ({ path, purpose: purposeOf(basename(path)), variables: parseDotenv(read(path)) })),
  );
}

/** What the person's own programs see. */
export function personsVariables(files: readonly DotenvFile[], env: Environment): Environment {
  const loaded = files.filter(({ purpose }) => purpose === 'development').map(({ variables }) => variables);
  return Object.assign({}, ...loaded.toReversed(), env);
}

/** In `${URL}_suffix`, the suffix goes before the URL's query, so that it renames the database and no option. */
export function expand(text: string, known: Environment, within: readonly string[] = []): string {
  const lookUp = (name: string): string =>
    within.includes(name) ? '' : expand(known[name] ?? '', known, [...within, name]);
  const [, name, suffix] = SUFFIXED.exec(text) ?? [];
  const [, address, query] = (name && URL_WITH_QUERY.exec(lookUp(name))) || [];
  if (address) return `${address}${suffix}${query}`;
  return text.replace(REFERENCE, (_, one: string, fallback = '') => lookUp(one) || fallback);
}

function purposeOf(name: string): DotenvFile['purpose'] {
  if (FOR_TESTS.test(name)) return 'tests';
  return FOR_ELSEWHERE.test(name) ? 'elsewhere' : 'development';
}
