// The databases that a set of variables names.

import type { Environment } from '../system/process.ts';
import { type Address, type Engine, engineNamed, parseAddress, SOME_SQL, SQLITE, sqliteFile } from './address.ts';

/** A database, and the setting that names it. */
export interface Database {
  address: Address;
  /** The file that names it. Absent for the caller's environment. */
  file?: string;
  /** The variables by which a run can be sent elsewhere. */
  variables: Partial<Record<Part, string>>;
  /** It is written out in the project's code or settings, where a variable can at most take its place. */
  isLiteral?: boolean;
}

type Part = 'url' | 'host' | 'port' | 'name';

const PART = /^(.*?)_?(?:(HOST|HOSTNAME|SERVER)|(PORT)|(NAME|DB|DBNAME|DATABASE))$/;
const PARTS = ['host', 'port', 'name'] as const;
const ENGINE_ENDINGS = ['CONNECTION', 'ENGINE', 'DIALECT', 'DRIVER', 'CLIENT', 'TYPE'];
/** These reach a browser, or come from the tools that started us. */
const NOT_THE_PROJECTS = /^(npm_|KEEPGREEN_|CLAUDE|CODEX|VITE_|NEXT_PUBLIC_|_$)/;

export function databasesIn(variables: Environment, file?: string): Database[] {
  const whole: Database[] = [];
  const groups = new Map<string, Database['variables']>();
  for (const [variable, value] of Object.entries(variables)) {
    if (!value || NOT_THE_PROJECTS.test(variable)) continue;
    const address = parseAddress(value, engineIn(variable));
    if (address) whole.push({ address, file, variables: { url: variable } });
    const [, prefix = '', ...found] = (!address && PART.exec(variable)) || [];
    const part = PARTS[found.findIndex(Boolean)];
    if (part && engineIn(prefix)) groups.set(prefix, { ...groups.get(prefix), [part]: variable });
  }
  const inParts = [...groups].flatMap(([prefix, names]): Database[] => {
    const [host = '', port = '', name = ''] = PARTS.map((part) => variables[names[part] ?? '']);
    const said = ENGINE_ENDINGS.map((ending) => variables[`${prefix}_${ending}`]?.split('.').at(-1)).find(Boolean);
    const engine = engineNamed(said ?? '') ?? engineIn(prefix) ?? SOME_SQL;
    const address = engine === SQLITE ? sqliteFile(name) : { engine, host, port, name };
    return host || name ? [{ address, file, variables: names }] : [];
  });
  return [...whole, ...inParts];
}

/** Where `database` is once `given` is set. Undefined for a URL that names no database that we know. */
export function addressWith({ address, variables }: Database, given: Environment): Address | undefined {
  const [url, host, port, name] = (['url', ...PARTS] as const).map((part) => given[variables[part] ?? '']);
  // Many readers of settings pass over an empty variable.
  if (url) return parseAddress(url, address.engine);
  return { ...address, host: host || address.host, port: port || address.port, name: name || address.name };
}

/** The one that a person would set to get another database. */
export function mainVariableOf({ variables }: Database): string | undefined {
  return variables.url ?? variables.name ?? variables.host;
}

function engineIn(variable: string): Engine | undefined {
  const words = variable.split('_').filter((word) => !/^PG./.test(word));
  return (
    words.map(engineNamed).find(Boolean) ?? (words.some((word) => SOME_SQL.word.test(word)) ? SOME_SQL : undefined)
  );
}
