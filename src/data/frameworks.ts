// Frameworks that give their tests a database of their own.

import { join } from 'node:path';
import { type Database, mainVariableOf } from './named.ts';
import type { DataProject } from './project.ts';

export type Framework = 'django' | 'rails' | 'laravel' | 'spring';

const RAILS_SETTINGS = /config[/\\]database\.yml$/;
const DJANGO = /django/i;
const DJANGO_TESTS = /\bmanage\.py\b|django-admin|\bruntests\.py\b|pytest[-_]django|DJANGO_SETTINGS_MODULE\s*=|--ds\b/;
/** The documented ways to have Django's tests use the database that is there. */
const KEEPS_DATABASE =
  /def django_db_setup\((?![^)]*django_db_setup)|def setup_databases\([^)]*\)[^:]*:\s*("""[^"]*"""\s*)?pass\b/;
const WHOLE_APPLICATION = /@SpringBootTest|@QuarkusTest|@ContextConfiguration|Replace\.NONE/;
const EMPTIES_REDIS = /flush_?(db|all)\b/i;

export function frameworkOf({ root, runner, manifests, setup, exists, codeHas }: DataProject): Framework | undefined {
  const isSaid = DJANGO_TESTS.test(manifests) || setup.some(({ text }) => DJANGO_TESTS.test(text));
  // pytest makes no test database unless pytest-django does it.
  const isRunSo = isSaid || (runner !== 'pytest' && exists(join(root, 'manage.py')));
  // Flask projects have a manage.py too.
  if (isRunSo && (DJANGO.test(manifests) || codeHas(DJANGO))) return 'django';
  if (exists(join(root, 'config', 'application.rb'))) return 'rails';
  if (exists(join(root, 'artisan'))) return 'laravel';
  return /spring-boot|springframework\.boot/.test(manifests) ? 'spring' : undefined;
}

/** Whether the framework keeps the tests away from this database of the person's. */
export function isSparedBy(framework: Framework, database: Database, project: DataProject): boolean {
  const { family } = database.address.engine;
  // There it is a cache or a queue, to which tests only add.
  if (family === 'redis') return !project.testsHave(EMPTIES_REDIS);
  switch (framework) {
    case 'django':
      return family === 'sql' && !keepsDatabase(project);
    case 'rails':
      return family === 'sql' && railsSpares(database, project);
    case 'spring':
      return (
        project.setup.some(({ path }) => replacesSettings(path, database)) || !project.testsHave(WHOLE_APPLICATION)
      );
    case 'laravel':
      return false;
  }
}

export function keepsDatabase({ codeHas }: DataProject): boolean {
  return codeHas(KEEPS_DATABASE);
}

export function isRailsSettings(path: string): boolean {
  return RAILS_SETTINGS.test(path);
}

/** The names that one environment of database.yml gives. ERB keeps a parser from reading the file. */
export function railsDatabases({ settings }: DataProject, environment: 'development' | 'test'): string[] {
  return [...railsSection(settings, environment).matchAll(/\bdatabase: *(.+)/g)].map(([, name = '']) => name.trim());
}

/** DATABASE_URL goes before database.yml in every environment, unless that has a `url`. */
function railsSpares(database: Database, project: DataProject): boolean {
  if (database.isLiteral) return !railsDatabases(project, 'test').includes(database.address.name);
  return (
    mainVariableOf(database) !== 'DATABASE_URL' ||
    /\burl:(?!.*["']DATABASE_URL)/.test(railsSection(project.settings, 'test'))
  );
}

function railsSection(settings: DataProject['settings'], environment: string): string {
  const text = settings.find(({ path }) => isRailsSettings(path))?.text ?? '';
  return new RegExp(`^${environment}:.*\\r?\\n((?:[ \\t].*\\r?\\n?|\\r?\\n)*)`, 'm').exec(text)?.[1] ?? '';
}

/** A file of the same name among the tests' resources hides the application's. */
function replacesSettings(path: string, { file }: Database): boolean {
  return path === file?.replace(/([/\\]src[/\\])main/, '$1test');
}
