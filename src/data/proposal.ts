// The `env` that would give the gate a database of its own, beside the person's.

import { basename } from 'node:path';
import { expand, personsVariables } from '../workspace/variables.ts';
import { type Address, isOnThisMachine, parseAddress, SQLITE, SQLITE_EXTENSION } from './address.ts';
import type { Database } from './named.ts';
import type { DataProject } from './project.ts';
import { sqlitePathOf } from './sources.ts';

export interface Proposal {
  persons: Database;
  variable: string;
  /** It holds no password, since keepgreen.json is often committed. */
  value: string;
  name: string;
  /** For SQLite: the person's file, and ours. */
  files?: { from: string; to: string };
}

const SUFFIX = '_keepgreen';
/** The last that a Redis server has by default. */
const REDIS_NUMBER = '15';

/** None for a server elsewhere, on which nothing is to be made at the press of a key. */
export function proposeDatabase(persons: Database, project: DataProject): Proposal | undefined {
  const { address, variables } = persons;
  const variable = variables.url ?? variables.name;
  if (!variable || !isOnThisMachine(address)) return undefined;
  const known = personsVariables(project.dotenvs, project.env);
  const written = known[variable] ?? '';
  const name = ownName(address);
  const proposal = (value: string): Proposal => ({ persons, variable, value, name });
  if (address.engine === SQLITE) {
    const from = sqlitePathOf(persons, project) ?? '';
    const rename = (path: string): string => path.replace(basename(address.name), basename(name));
    return written ? { ...proposal(rename(written)), files: { from, to: rename(from) } } : undefined;
  }
  if (!variables.url) return proposal(name);
  const withoutName = written.replace(/(\/\/[^/]*)(\/\w*)?$/, '$1');
  const candidates = [`\${${variable}}${SUFFIX}`, ...(written.includes('@') ? [] : [`${withoutName}/${name}`])];
  const value = candidates.find((one) => parseAddress(expand(one, known))?.name === name);
  return value === undefined ? undefined : proposal(value);
}

function ownName({ engine, name }: Address): string {
  if (engine.family === 'redis') return REDIS_NUMBER;
  return engine === SQLITE && SQLITE_EXTENSION.test(name)
    ? name.replace(SQLITE_EXTENSION, `${SUFFIX}$&`)
    : name + SUFFIX;
}
