import type { Generator } from './generated.ts';
import { Leaf } from './leaf.ts';
import type { Rig } from './rig.ts';
import type { Options } from './row.ts';

/** Fills the rig with a generated project, and gives the file to edit. */
export function layOut(rig: Rig, { scale }: Options, generate: Generator): Leaf {
  const path = generate(rig, scale);
  const git = ['git', '-c', 'user.name=bench', '-c', 'user.email=bench@example.com', '-c', 'commit.gpgsign=false'];
  rig.run([...git, 'init', '-q']);
  rig.run([...git, 'add', '-A']);
  rig.run([...git, '-c', 'gc.auto=0', 'commit', '-qm', 'Start']);
  return new Leaf(rig, path);
}

/** Leaves the gate all of its own work on a change, and a test command that does nothing. */
export function setTestsAside(rig: Rig): void {
  rig.write('keepgreen.json', JSON.stringify({ testCommand: 'true' }));
}
