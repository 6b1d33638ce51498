import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { sqliteFile } from '../../src/data/address.ts';
import { openContext } from '../../src/sessions/context.ts';
import { createDatabase, type DataQuestion } from '../../src/setup/own-databases.ts';
import { harnessProject } from '../harnesses/support.ts';

/** Prints the rows of the last statement. It exits without closing the database, as a killed test run does. */
const RUN_SQL = `
import os, sqlite3, sys
database = sqlite3.connect(sys.argv[1], isolation_level=None)
print([database.execute(one).fetchall() for one in sys.argv[2:]][-1], flush=True)
os._exit(0)`;

const sql = (path: string, ...statements: string[]): string =>
  execFileSync('python3', ['-c', RUN_SQL, path, ...statements], { encoding: 'utf8' }).trim();

test("a renewed SQLite database has the person's tables, whatever journal the old one has left", async () => {
  const project = harnessProject();
  const files = { from: project.path('app.db'), to: project.path('app_keepgreen.db') };
  sql(files.from, 'create table migrated (id)');
  sql(files.to, 'pragma journal_mode = wal', 'create table outdated (id)');
  const persons = { address: sqliteFile('app.db'), variables: { url: 'DATABASE_URL' } };
  const proposal = {
    persons,
    variable: 'DATABASE_URL',
    value: 'file:app_keepgreen.db',
    name: 'app_keepgreen.db',
    files,
  };
  await createDatabase(openContext({ cwd: project.root, env: project.env }), proposal, {} as DataQuestion);
  expect(sql(files.to, 'select name from sqlite_master')).toBe("[('migrated',)]");
});
