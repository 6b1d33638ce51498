// Makes the gate's own PostgreSQL database, with the tables of the person's and none of its rows.

import { join } from 'node:path';
import type { DataProject } from '../data/project.ts';
import type { Proposal } from '../data/proposal.ts';
import type { Context } from '../sessions/context.ts';
import { attempt } from '../system/errors.ts';
import { type Environment, runProgram } from '../system/process.ts';
import { withScratch } from '../workspace/state/scratch.ts';
import { expand, personsVariables } from '../workspace/variables.ts';

/** Without their rows, a migration tool would start again from the first step. */
const MIGRATION_TABLES = '*(migration|alembic_version|schema_history|db_version|databasechangelog|SequelizeMeta)*';
const LIMIT_MS = 120_000;

/** Gives the reason if it fails. One that is there already stays, unless it is to be renewed. */
export function createPostgresql(
  { home }: Context,
  proposal: Proposal,
  project: DataProject,
  { renews }: { renews: boolean },
): Promise<string | undefined> {
  const env = { ...project.env, ...connectionOf(proposal, project) };
  const run = async (file: string, ...args: string[]): Promise<string | undefined> => {
    let complaint: string | undefined;
    const onLine = (line: string, stream: string): void => {
      if (stream === 'stderr') complaint ??= line;
    };
    const program = { file, args: ['--no-password', ...args], cwd: project.root, env };
    const exit = await runProgram(program, { onLine, signal: AbortSignal.timeout(LIMIT_MS) });
    if (exit.ended === 'unstarted') return exit.reason;
    return exit.ended === 'exited' && exit.code === 0 ? undefined : (complaint ?? `${file} failed`);
  };
  const { name, persons } = proposal;
  return withScratch(home, async (scratch) => {
    const [tables, rows] = [join(scratch.make(), 'tables.sql'), join(scratch.dir, 'rows.sql')];
    const isDumped = !(await run('pg_dump', '--schema-only', '--no-owner', '--no-privileges', '-f', tables));
    const hasRows = isDumped && !(await run('pg_dump', '--data-only', '-t', MIGRATION_TABLES, '-f', rows));
    const undropped = renews && (await run('dropdb', '--if-exists', '--', name));
    if (undropped) return undropped;
    if (!(await run('psql', '-X', '-d', name, '-c', 'select 1'))) return undefined;
    // pg_dump refuses a server that is newer than itself. A template needs none, but copies the rows too.
    if (!isDumped) return run('createdb', '-T', persons.address.name, '--', name);
    const files = ['-f', tables, ...(hasRows ? ['-f', rows] : [])];
    return (await run('createdb', '-T', 'template0', '--', name)) ?? run('psql', '-Xq', '-d', name, ...files);
  });
}

/** As variables, since other users can read a program's arguments. */
function connectionOf({ persons: { address, variables }, variable }: Proposal, project: DataProject): Environment {
  const known = personsVariables(project.dotenvs, project.env);
  const valueFor = (name: string): string => expand(known[name] ?? '', known);
  const prefix = variable.replace(/(NAME|DB|DBNAME|DATABASE)$/, '');
  const beside = (...endings: string[]): string | undefined =>
    endings.map((one) => valueFor(prefix + one)).find(Boolean);
  const [, user, password] = variables.url
    ? (/\/\/([^:@]*)(?::(.*))?@/.exec(valueFor(variable)) ?? []).map(
        (part) => part && (attempt(() => decodeURIComponent(part)) ?? part),
      )
    : [undefined, beside('USER', 'USERNAME'), beside('PASSWORD', 'PASS')];
  const all = {
    PGHOST: address.host,
    PGPORT: address.port,
    PGDATABASE: address.name,
    PGUSER: user,
    PGPASSWORD: password,
  };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value));
}
