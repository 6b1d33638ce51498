// The databases that are written out in a settings file, whatever its language.

import { type Address, engineNamed, parseAddress, SQLITE, sqliteFile } from './address.ts';
import type { Database } from './named.ts';

export interface TextFile {
  path: string;
  text: string;
}

export interface Literal extends Database {
  /** What takes its place if that sets its variable: `.env` and the environment, the environment alone, or neither. */
  yieldsTo: 'dotenv' | 'environment' | 'nothing';
}

const COMMENT = /^\s*(#|\/\/|\/?\*|;|%(prod|dev)\.).*$|<!--[\s\S]*?-->|"""[\s\S]*?"""/gm;
const URL = /(?<=["'`=]|[=:] )(?:jdbc:|r2dbc:)?[a-z][\w+]*:\/\/[^\s"'`<]*/g;
const SPRING_DEFAULT = /\$\{[\w.]+:([^}]*)\}/g;
const ENGINE = /\b(?:ENGINE|dialect|client|adapter|type|driver)["']?\s*[:=]\s*["']?(?:[\w.]*\.)?([\w-]+)/g;
const NAME =
  /\b(?:database|dbname|NAME)["']?\s*[:=]\s*(?:[^\n,]*(?:\|\||\?\?)|[\w.]*(?:getenv|environ\.get)\(.*?,)?\s*["']([\w-]+)["']/g;
const VARIABLE = /\b[A-Z_]*(?:DB|DATABASE|SQL|POSTGRES|PG|MONGO|REDIS|DSN)[A-Z_]*\b/g;
const READS_VARIABLE = /getenv|lookupenv|environ|\benv\b|\bconfig\(|\$\{/i;
const SETS_IF_UNSET = /setdefault|(\|\||\?\?)=|<env (?!.*force="true")/;
const FALLS_BACK = /getenv|lookupenv|environ\.get|\|\||\?\?|fetch\(|\benv(\.\w+)?\(|\bconfig\(|env::var/i;
/** How far before a value its variable may stand. */
const LOOK_BACK = 160;

export function withoutComments(text: string): string {
  return text.replace(COMMENT, '');
}

export function literalsIn({ path, text: raw }: TextFile): Literal[] {
  const isSpring = /application[\w-]*\.(properties|ya?ml)$/.test(path);
  const text = isSpring ? raw.replace(SPRING_DEFAULT, '$1') : raw;
  const literal = (address: Address, part: 'url' | 'name', at: number): Literal => {
    const before = text.slice(Math.max(0, at - LOOK_BACK), at).split('\n');
    const line = before.at(-1) ?? '';
    // A call that is wrapped, or an `if` that fills in for an empty variable, begins on an earlier line.
    const lead = /[(,{|?]\s*$/.test(before.at(-2) ?? '') && !line.match(VARIABLE) ? before.slice(-3).join(' ') : line;
    const variable = isSpring ? springVariable(address) : variableIn(lead, /\bBaseSettings\b/.test(text));
    const yieldsTo = SETS_IF_UNSET.test(lead) ? 'environment' : FALLS_BACK.test(lead) ? 'dotenv' : 'nothing';
    return { address, file: path, variables: variable ? { [part]: variable } : {}, isLiteral: true, yieldsTo };
  };
  const urls = [...text.matchAll(URL)].flatMap(({ 0: url, index }) => {
    const address = parseAddress(url);
    return address && isWhole(address) ? literal(address, 'url', index) : [];
  });
  const engine = [...text.matchAll(ENGINE)].map(([, word = '']) => engineNamed(word)).find(Boolean);
  if (!engine) return urls;
  const names = [...text.matchAll(NAME)].map(({ 0: whole, 1: name = '', index }) => {
    const address = engine === SQLITE ? sqliteFile(name) : { engine, host: '', port: '', name };
    return literal(address, 'name', index + whole.length - name.length);
  });
  return [...urls, ...names];
}

/** Code also holds bare schemes, and templates that it fills in. */
function isWhole({ engine, host, name }: Address): boolean {
  return !/[{$%(]/.test(host + name) && (engine === SQLITE || (engine.family === 'sql' ? name : host) !== '');
}

/** pydantic reads each field from the variable of its name. */
function variableIn(lead: string, hasFields: boolean): string | undefined {
  if (READS_VARIABLE.test(lead)) return lead.match(VARIABLE)?.at(-1);
  return hasFields ? /^\s+(\w+)\s*:/.exec(lead)?.[1]?.toUpperCase() : undefined;
}

function springVariable({ engine: { family } }: Address): string | undefined {
  return {
    sql: 'SPRING_DATASOURCE_URL',
    mongo: 'SPRING_DATA_MONGODB_URI',
    redis: 'SPRING_DATA_REDIS_URL',
    other: undefined,
  }[family];
}
