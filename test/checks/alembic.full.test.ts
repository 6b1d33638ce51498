import { beforeAll, expect, test } from 'vitest';
import { edit } from '../support/gated.ts';
import { startPostgresql } from '../support/postgresql.ts';
import { checkedProject } from './support.ts';

let server: Awaited<ReturnType<typeof startPostgresql>>;
beforeAll(async () => {
  server = await startPostgresql();
  server.sql('postgres', 'create database theirs');
  // Whatever tries to open it fails, and the check with it.
  server.sql('postgres', 'alter database theirs allow_connections false');
  return server.stop;
});

const NEW_COLUMN = edit('models.py', 'primary_key=True)', 'primary_key=True), sa.Column("name", sa.Text)');
const postgresql = () => server.url('theirs').replace('postgresql', 'postgresql+psycopg');

function shop(url, statement = 'pass') {
  return checkedProject({
    'pyproject.toml': '',
    'alembic.ini': `[alembic]\nscript_location = %(here)s/migrations\nsqlalchemy.url = ${url}\n`,
    'models.py': `import sqlalchemy as sa
metadata = sa.MetaData()
sa.Table("tag", metadata, sa.Column("id", sa.Integer, primary_key=True))
sa.Table("old", metadata, sa.Column("id", sa.Integer))
`,
    'migrations/env.py': `import sqlalchemy as sa
from alembic import context
from models import metadata
with sa.create_engine(context.config.get_main_option("sqlalchemy.url")).begin() as connection:
    context.configure(connection=connection, target_metadata=metadata)
    context.run_migrations()
`,
    'migrations/versions/a.py': `import sqlalchemy as sa
from alembic import op
revision, down_revision = "a", None
def upgrade():
    op.create_table("tag", sa.Column("id", sa.Integer, primary_key=True))
    ${statement}
`,
  });
}

test.each([
  ['SQLite', () => 'sqlite:///../dev.db'],
  ['PostgreSQL', postgresql],
])("a model that is ahead of its migration is named, and the person's %s database is not opened", async (_, url) => {
  const project = shop(url());
  await project.gate.apply(NEW_COLUMN);
  expect((await project.gate.stop()).forAgent).toMatch(/1 new check error\.\n.*missing: add_column tag name/);
  expect(project.exists('../dev.db')).toBe(false);
  expect(server.sql('postgres', "select datname from pg_database where datname like 'keepgreen%'")).toBe('');
});

test.each([
  [() => `import psycopg; psycopg.connect("${server.url('theirs')}")`, 'past SQLAlchemy'],
  [() => 'import sqlite3; sqlite3.connect("../dev.db")', 'past SQLAlchemy'],
  [() => 'op.execute("create role reader")', 'beyond its database (create role)'],
])('a migration that would reach shared data is not run, and the person is told: %#', async (statement, reason) => {
  const project = shop(postgresql(), statement());
  await project.gate.apply(NEW_COLUMN);
  const { forPerson } = await project.gate.stop();
  expect(forPerson).toContain('The check alembic was not run');
  expect(forPerson).toContain(reason);
  expect(project.exists('../dev.db')).toBe(false);
});
