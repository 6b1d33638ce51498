// Where a database is. An address never holds a user or a password, so it may be shown and stored.

export type Family = 'sql' | 'mongo' | 'redis' | 'other';

export interface Engine {
  title: string;
  family: Family;
  /** Matches the start of its schemes, and of its name in variables and settings. */
  word: RegExp;
  port?: string;
}

export interface Address {
  engine: Engine;
  host: string;
  port: string;
  /** For SQLite, the file as it is written. */
  name: string;
}

export const POSTGRESQL: Engine = { title: 'PostgreSQL', family: 'sql', word: /^(postg|pg|psql)/i, port: '5432' };
export const SQLITE: Engine = { title: 'SQLite', family: 'sql', word: /^(better-)?sqlite/i };
export const SOME_SQL: Engine = { title: 'SQL', family: 'sql', word: /^(db|database|sql)$/i };
const MYSQL: Engine = { title: 'MySQL', family: 'sql', word: /^(mysql|mariadb|trilogy)/i, port: '3306' };
const ENGINES: readonly Engine[] = [
  POSTGRESQL,
  MYSQL,
  SQLITE,
  { title: 'SQL Server', family: 'sql', word: /^(mssql|sqlserver)/i, port: '1433' },
  { title: 'Oracle', family: 'sql', word: /^oracle/i, port: '1521' },
  { title: 'CockroachDB', family: 'sql', word: /^cockroach/i, port: '26257' },
  { title: 'libSQL', family: 'sql', word: /^libsql/i },
  { title: 'MongoDB', family: 'mongo', word: /^mongo/i, port: '27017' },
  { title: 'Redis', family: 'redis', word: /^(redis|valkey)/i, port: '6379' },
  { title: 'ClickHouse', family: 'other', word: /^clickhouse/i },
  { title: 'Cassandra', family: 'other', word: /^cassandra/i },
  { title: 'CouchDB', family: 'other', word: /^couch/i },
  { title: 'Elasticsearch', family: 'other', word: /^(elasticsearch|opensearch)/i },
  { title: 'Neo4j', family: 'other', word: /^(neo4j|bolt$)/i },
];

export const SQLITE_EXTENSION: RegExp = /\.(db3?|sqlite3?|s3db)$/i;

const SCHEME = /^(?:jdbc:|r2dbc:|prisma\+)?([a-z][\w-]*)(?:\+\w+)?:(.*)$/i;
const SERVER = /^(\[.*?\]|[^/:?;]*)(?::(\d+))?[^/?;]*(?:\/([^?;#]*))?/;
const GO_MYSQL = /@tcp\(([^:)]*):?(\d*)\)\/([^?]*)/;
/** A name without a dot is that of a container, which is published on this machine. */
const THIS_MACHINE = /^([\w-]*|127\.[\d.]+|0\.0\.0\.0|\[?::1\]?|\/.*|host\.docker\.internal)$/;

export function engineNamed(word: string): Engine | undefined {
  return ENGINES.find((engine) => engine.word.test(word));
}

/** Reads a URL, a JDBC URL, `host=... dbname=...`, Go's form for MySQL, or a SQLite file. `hint` serves for `http:`. */
export function parseAddress(text: string, hint?: Engine): Address | undefined {
  const [, scheme = '', rest = ''] = SCHEME.exec(text) ?? [];
  const engine = engineNamed(scheme) ?? (/^https?$/.test(scheme) && hint?.family === 'other' ? hint : undefined);
  const beforeQuery = (part: string): string => part.replace(/\?.*/, '');
  if (engine === SQLITE || (scheme === 'file' && isSqliteFile(beforeQuery(rest))))
    return sqliteFile(beforeQuery(rest).replace(/^\/\/\/?/, ''));
  if (engine && rest.startsWith('//')) {
    const afterUser = rest.slice(Math.max(2, rest.lastIndexOf('@') + 1));
    const [, host = '', port = '', name = fieldOf(afterUser, 'database(?:Name)?')] = SERVER.exec(afterUser) ?? [];
    return { engine, host, port, name };
  }
  const [isGo, host = '', port = '', name = ''] = GO_MYSQL.exec(text) ?? [];
  if (isGo) return { engine: MYSQL, host, port, name };
  if (fieldOf(text, 'dbname'))
    return {
      engine: POSTGRESQL,
      host: fieldOf(text, 'host'),
      port: fieldOf(text, 'port'),
      name: fieldOf(text, 'dbname'),
    };
  return !scheme && isSqliteFile(text) ? sqliteFile(text) : undefined;
}

export function sqliteFile(name: string): Address {
  return { engine: SQLITE, host: '', port: '', name: name.replace(/^\.\//, '') };
}

export function isOnThisMachine({ host }: Address): boolean {
  return THIS_MACHINE.test(host);
}

/** What is not said of either counts as equal. */
export function maybeSame(a: Address, b: Address): boolean {
  const [portA, portB] = [a, b].map(({ port, engine }) => port || engine.port);
  const nameOf = ({ engine, name }: Address): string => name || (engine.family === 'redis' ? '0' : '');
  return (
    a.engine.family === b.engine.family &&
    (a.engine === SQLITE) === (b.engine === SQLITE) &&
    (a.host === b.host || (isOnThisMachine(a) && isOnThisMachine(b))) &&
    (!portA || !portB || portA === portB) &&
    nameOf(a) === nameOf(b)
  );
}

function isSqliteFile(path: string): boolean {
  return SQLITE_EXTENSION.test(path) && !/[@\s]/.test(path);
}

function fieldOf(text: string, key: string): string {
  return new RegExp(`(?:^|[\\s;?&])${key}=([^\\s;&]*)`).exec(text)?.[1] ?? '';
}
