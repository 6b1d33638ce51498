// Decides whether a suite may use a database that the person also uses.

import type { NamedDatabase } from '../model/findings.ts';
import { literalPattern } from '../system/patterns.ts';
import { type Family, maybeSame, SQLITE } from './address.ts';
import { type Framework, frameworkOf, isSparedBy } from './frameworks.ts';
import type { Literal } from './literals.ts';
import { addressWith, type Database, mainVariableOf } from './named.ts';
import type { DataProject } from './project.ts';
import { mentionOf, NAMED_FOR_TESTS, personsDatabases, testsDatabases } from './sources.ts';

export interface SharedDatabase extends Database {
  despite?: NamedDatabase['despite'];
}

export interface DataUse {
  framework?: Framework;
  /** The person's databases that the tests may use. */
  shared: SharedDatabase[];
  /** Whether they use a database that the person's own run of them would use too. */
  needsDatabase(): boolean;
}

const CLIENTS: Record<Family, RegExp> = {
  sql: /psycopg|asyncpg|pg8000|sql(alchemy|model|x|ite|server)|mysql|mariadb|mssql|postg|peewee|tortoise|django|["'/](pg|pgx|pq)["'/\s]|knex|prisma|typeorm|sequel|drizzle|kysely|mikro-orm|slonik|libsql|neondatabase|gorm|diesel|sea-orm|jdbc|data-jpa|oracle|odbc|rails|activerecord|laravel|doctrine|ecto/i,
  mongo: /mongo|motor\b|beanie|prisma/i,
  redis: /redis|valkey|bull(mq)?"|celery|sidekiq|jedis|lettuce/i,
  other: /clickhouse|cassandra|couch|elasticsearch|opensearch|neo4j/i,
};
const IN_CONTAINER = /testcontainers|dockertest|pytest[-_]docker|jdbc:tc:/i;
const STARTS_OWN: Record<Family, RegExp> = {
  sql: /:memory:|sqlite(\+\w+)?:\/\/|jdbc:(h2|hsqldb|derby)|pg-mem|pglite|pytest[-_](postgresql|mysql)|embedded[-_.]?postgres|sqlx::test|create[ _]database/i,
  mongo: /mongodb-memory-server|mongomock|jest-mongodb|flapdoodle/,
  redis: /fakeredis|redis-mock|miniredis|redis-memory-server|mock_redis/,
  other: /(?!)/,
};
const EMPTIES = /drop_all|truncate table|delete from|drop table|deleteMany|dropDatabase|flush(db|all)/;
const TEST_SUFFIX = /["'`}][-_]test["'`]/;
const SETUP_CODE = /\.(py|[cm]?[jt]s|rb|php)$/;
/** Loads `.env` over the variables that are set already, or in place of them. */
const OVERRIDES =
  /load_dotenv\(.*override\s*=\s*True|read_env\(.*overwrite\s*=\s*True|\bdotenv_values\(|\bconfig\(\{[^}]*override:\s*true|[dD]otenv\.[oO]verload|dotenv_override\(|(^|[;&]\s*)(source|\.) \S*\.env\s|\bdotenv (-o|--override)\b/m;

export function findDataUse(project: DataProject): DataUse {
  const framework = frameworkOf(project);
  const persons = personsDatabases(project, framework);
  const forTests = (): Literal[] => testsDatabases(project, framework);
  const tests = persons.length > 0 ? forTests() : [];
  const reached = persons.filter(
    (database) =>
      !(framework && isSparedBy(framework, database, project)) &&
      !haveTheirOwn(database, tests, project) &&
      isUsed(database, persons, project),
  );
  return {
    framework,
    shared: reached.flatMap((database) => unlessRedirected(database, persons, tests, project)),
    // Django's test database gets another name in our runs.
    needsDatabase: () =>
      reached.length > 0 ||
      framework === 'rails' ||
      (framework !== 'django' && forTests().some(({ address }) => address.engine !== SQLITE)) ||
      persons.some((database) => framework !== 'django' && isSetByTests(database, project)),
  };
}

/** A variable that no code names is for something else, such as a container, unless a library reads it. */
function isUsed(database: Database, all: readonly Database[], { manifests, codeHas }: DataProject): boolean {
  const { engine } = database.address;
  const hasClient = CLIENTS[engine.family].test(manifests);
  if (database.isLiteral) return hasClient || engine === SQLITE || manifests.trim() === '';
  if (codeHas(mentionOf(database))) return true;
  if (mainVariableOf(database)?.startsWith('PG')) return hasClient || codeHas(/\b(psql|psycopg2?)\b/);
  return (
    hasClient && !all.some((other) => isOfFamily(other, database) && !other.isLiteral && codeHas(mentionOf(other)))
  );
}

function haveTheirOwn(database: Database, tests: readonly Literal[], project: DataProject): boolean {
  const named = tests.filter((one) => isOfFamily(one, database));
  if (named.some(({ address }) => maybeSame(address, database.address))) return false;
  if (named.some((one) => yieldsTo(one, database))) return false;
  if (named.length > 0) return true;
  return isSetByTests(database, project) || isRenamedForTests(database, project) || bringsOwn(database, project);
}

function yieldsTo(own: Literal, database: Database): boolean {
  if (database.isLiteral || mainVariableOf(own) !== mainVariableOf(database)) return false;
  return own.yieldsTo === 'dotenv' || (own.yieldsTo === 'environment' && database.file === undefined);
}

/** Whether the tests' set-up gives its variable another value, even one that is only known as they run. */
function isSetByTests(database: Database, { setup, env, dotenvs }: DataProject): boolean {
  const variable = literalPattern(mainVariableOf(database) ?? '\0');
  const forced = [
    `(?:environ|env|ENV)(?:\\.${variable}|\\[["']${variable}["']\\])\\s*=(?!=)`,
    `(?:[sS]etenv|stubEnv|set_var)\\(\\s*["']${variable}["'],`,
    `\\b${variable}["']?:\\s*(?=["'])`,
    `<(?:env|server) name="${variable}"(?=.*force="true")`,
  ];
  const ifUnset = [`setdefault\\(\\s*["']${variable}["'],`, `<(?:env|server) name="${variable}"`];
  const pattern = new RegExp(`(?:${[...forced, ...(database.file ? ifUnset : [])].join('|')})(.*)`, 'gm');
  const inShell = new RegExp(`(?:^|[\\s"'])${variable}=((?:"[^"]*"|'[^']*'|[^\\s"'])*)`, 'gm');
  const isSet = (name: string): boolean => !!env[name] || dotenvs.some(({ variables }) => variables[name]);
  // In `TEST_DATABASE_URL ?? DATABASE_URL`, the first counts only if it is set.
  const isRenamed = (value: string): boolean =>
    NAMED_FOR_TESTS.test(value.replace(/\b[A-Z][A-Z\d_]+\b/g, (name) => (isSet(name) ? name : '')));
  const isOther = (value: string): boolean =>
    isRenamed(value) || !(mentionOf(database).test(value) || value.split(/\W/).includes(database.address.name));
  const values = setup.flatMap(({ text }) => [...text.matchAll(pattern), ...text.matchAll(inShell)]);
  return values.some(([, value = '']) => isOther(value));
}

/** As in `url: env.MONGODB_URL + (isTest ? '-test' : '')`. */
function isRenamedForTests(database: Database, { settings }: DataProject): boolean {
  const lines = settings.flatMap(({ text }) => text.split('\n'));
  return lines.some((line) => TEST_SUFFIX.test(line) && mentionOf(database).test(line));
}

/** One test with a database of its own does not speak for shared set-up code, or for another test that uses a database. */
function bringsOwn(database: Database, { setup, testsHave }: DataProject): boolean {
  const isInSetup = (pattern: RegExp): boolean => setup.some(({ text }) => pattern.test(text));
  const sharesSetup = setup.some(
    ({ path, text }) => SETUP_CODE.test(path) && /\b(db|database|engine|session)\b|sql/i.test(text),
  );
  const own = new RegExp(`${IN_CONTAINER.source}|${STARTS_OWN[database.address.engine.family].source}`, 'i');
  if (isInSetup(own)) return true;
  const usesAnother = new RegExp(
    `^(?![^]*(?:${own.source}))[^]*(?:${mentionOf(database).source}|${EMPTIES.source})`,
    'i',
  );
  return !sharesSetup && testsHave(own) && !testsHave(usesAnother);
}

function unlessRedirected(
  database: Database,
  persons: readonly Database[],
  tests: readonly Literal[],
  { given, codeHas }: DataProject,
): SharedDatabase[] {
  if (!Object.values(database.variables).some((variable) => variable in given)) return [database];
  const address = addressWith(database, given);
  if (address && persons.some((one) => maybeSame(one.address, address)))
    return [{ ...database, despite: 'same-address' }];
  const isForced = tests.some((one) => one.yieldsTo === 'nothing' && maybeSame(one.address, database.address));
  const isReloaded = database.file !== undefined && !database.isLiteral && codeHas(OVERRIDES);
  return isForced || isReloaded ? [{ ...database, despite: 'overridden' }] : [];
}

function isOfFamily(a: Database, b: Database): boolean {
  return a.address.engine.family === b.address.engine.family;
}
