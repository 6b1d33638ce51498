import type { ChangedDatabase, DataObstacle, NamedDatabase } from '../model/findings.ts';
import type { Reader } from './reader.ts';
import { fit } from './text.ts';

const DESPITE = {
  'same-address': ' The env in keepgreen.json leads to the same one.',
  overridden: ' The project sets that over the env in keepgreen.json.',
};

export function describeDataObstacle(obstacle: DataObstacle, reader: Reader): string {
  return `${describeDataRisk(obstacle, reader)} No test runs until the user has answered \`${reader.command('init')}\`.`;
}

export function describeDataRisk(obstacle: DataObstacle, reader: Reader): string {
  return obstacle.kind === 'shared-data'
    ? describeShared(obstacle.database, reader)
    : describeChanged(obstacle.file, reader);
}

function describeShared({ engine, name, variable, file, despite }: NamedDatabase, reader: Reader): string {
  const source = [variable, file ? reader.label(file) : 'the environment'].filter(Boolean).join(' in ');
  const named = name ? ` ${fit(name, 15)}` : '';
  return `the tests may empty the ${engine} database${named} (${source}).${despite ? DESPITE[despite] : ''}`;
}

function describeChanged({ path, isRestored, otherVersion }: ChangedDatabase, reader: Reader): string {
  const outcome = isRestored
    ? `, and is put back. The changed one is kept as ${otherVersion}`
    : `. That run was cut off, so it is left as it is. The earlier one is kept as ${otherVersion}`;
  return `the database ${reader.label(path)} changed while the tests ran${outcome} .`;
}
