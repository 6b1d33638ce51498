import type { Results } from '../runners/runner.ts';
import { databasesIn } from './named.ts';
import type { DataProject } from './project.ts';

/** As PostgreSQL, SQLite, MySQL and Prisma say it. */
const NOT_IN_SCHEMA =
  /no such (column|table)|no column named|(column|relation|table) .* (does not|doesn't) exist|Unknown column/i;

/** A migration that was applied to the person's database has not reached the one that `env` gives the tests. */
export function mayLackMigration({ given }: DataProject, { tests, faults }: Results): boolean {
  return [...tests, ...faults].some(({ message = '' }) => NOT_IN_SCHEMA.test(message)) && databasesIn(given).length > 0;
}
