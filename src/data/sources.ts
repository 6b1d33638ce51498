// The databases that are the person's, and those that are named for the tests.

import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import type { Environment } from '../system/process.ts';
import { type DotenvFile, expand, personsVariables } from '../workspace/variables.ts';
import { SOME_SQL, SQLITE, SQLITE_EXTENSION, sqliteFile } from './address.ts';
import { type Framework, isRailsSettings, railsDatabases } from './frameworks.ts';
import { type Literal, literalsIn } from './literals.ts';
import { type Database, databasesIn } from './named.ts';
import type { DataProject } from './project.ts';

export const NAMED_FOR_TESTS: RegExp = /(^|[\W_])(test(s|ing)?(db)?|e2e)([\W_\d]|$)/i;
const LOADS_TEST_DOTENV = /\.env\.(test|\$\{|\{|#\{|["'] *\+)|\btest\.env\b/;
const LOADS_IT_UNASKED = /dotenv-flow|symfony\/dotenv|"next"|\bbun test\b/;

export function personsDatabases(project: DataProject, framework: Framework | undefined): Database[] {
  const files = project.dotenvs.filter(({ purpose }) => purpose === 'development');
  const variables = [...databasesIn(project.env), ...files.flatMap((file) => databasesOf(file, project))];
  const literals = settingsLiterals(project, framework).filter(({ address }) => !NAMED_FOR_TESTS.test(address.name));
  const all = [...variables.filter((database) => !hasTestVariable(database)), ...literals];
  return all.filter((one) => one.address.engine !== SQLITE || sqlitePathOf(one, project) !== undefined);
}

export function testsDatabases(project: DataProject, framework: Framework | undefined): Literal[] {
  const { dotenvs, env, setup, codeHas } = project;
  const ofPurpose = (wanted: DotenvFile['purpose']): Database[] =>
    dotenvs.filter(({ purpose }) => purpose === wanted).flatMap((file) => databasesOf(file, project));
  const inTestFiles = ofPurpose('tests');
  const isLoaded =
    inTestFiles.length > 0 &&
    (framework === 'rails' ||
      framework === 'laravel' ||
      LOADS_IT_UNASKED.test(project.manifests) ||
      codeHas(LOADS_TEST_DOTENV));
  const byTestVariable = [...databasesIn({ ...env, ...project.given }), ...ofPurpose('development')].filter(
    (database) => hasTestVariable(database) && codeHas(mentionOf(database)),
  );
  return [
    ...[...(isLoaded ? inTestFiles : []), ...byTestVariable].map(
      (one): Literal => ({ ...one, yieldsTo: 'environment' }),
    ),
    ...setup.flatMap(literalsIn),
    ...settingsLiterals(project, framework).filter(({ address }) => NAMED_FOR_TESTS.test(address.name)),
  ];
}

/** Matches code that reads one of its variables. */
export function mentionOf({ variables }: Database): RegExp {
  return new RegExp(
    `\\b(${
      Object.values(variables)
        .join('|')
        .replace(/[^\w|]/g, '.') || '(?!)'
    })\\b`,
    'i',
  );
}

/** Undefined for a file that is not there, and so holds nothing of the person's. */
export function sqlitePathOf({ address: { name }, file }: Database, { root, exists }: DataProject): string | undefined {
  const bases = [root, ...(file ? [dirname(file), join(dirname(file), 'prisma')] : []), join(root, 'instance')];
  const paths = isAbsolute(name) ? [name] : bases.map((base) => resolve(base, name));
  return name ? paths.find(exists) : undefined;
}

function databasesOf({ path, variables }: DotenvFile, { dotenvs, env }: DataProject): Database[] {
  const known: Environment = { ...personsVariables(dotenvs, env), ...variables };
  const values = Object.entries(variables).map(([name, value]) => [name, expand(value, known)]);
  return databasesIn(Object.fromEntries(values), path);
}

function settingsLiterals(project: DataProject, framework: Framework | undefined): Literal[] {
  const all = project.settings.map(({ text }) => text).join('\n');
  const isActive = (path: string): boolean => {
    const profile = /^application-(\w+)/.exec(basename(path))?.[1];
    return !profile || new RegExp(`\\bactive\\s*[:=].*\\b${profile}\\b`).test(all);
  };
  return project.settings.flatMap((file): Literal[] => {
    if (framework !== 'rails' || !isRailsSettings(file.path)) return isActive(file.path) ? literalsIn(file) : [];
    return railsDatabases(project, 'development')
      .filter((name) => !name.includes('<%'))
      .map((name) => (SQLITE_EXTENSION.test(name) ? sqliteFile(name) : { engine: SOME_SQL, host: '', port: '', name }))
      .map((address) => ({
        address,
        file: file.path,
        variables: { url: 'DATABASE_URL' },
        isLiteral: true,
        yieldsTo: 'dotenv',
      }));
  });
}

function hasTestVariable({ variables }: Database): boolean {
  return Object.values(variables).some((variable) => NAMED_FOR_TESTS.test(variable));
}
