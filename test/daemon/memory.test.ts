import { expect, test } from 'vitest';
import { excessOf, readUses } from '../../src/daemon/server/memory.ts';
import { isAlive } from '../../src/system/process-tree.ts';
import { servedProject, until, untilGone } from './support.ts';

/** The megabytes of each daemon, from the one that was used last. */
test.each([
  [
    [300, 300, 300],
    [undefined, undefined, undefined],
  ],
  [
    [600, 600, 300],
    [undefined, 'all', undefined],
  ],
  [
    [1200, 300, 800],
    ['runners', undefined, 'all'],
  ],
])('under a cap of 1000, daemons of %j give up %j', (sizes, excess) => {
  const uses = sizes.map((megabytes, pid) => ({ pid, megabytes, lastUsed: -pid }));
  expect(uses.map(({ pid }) => excessOf(pid, uses, 1000))).toEqual(excess);
});

test("past the cap, a project's daemon leaves for that of the next", async () => {
  const first = servedProject({ env: { KEEPGREEN_WARM_MB: '1' } });
  const second = servedProject({ env: { KEEPGREEN_WARM_MB: '1', KEEPGREEN_HOME: first.env.KEEPGREEN_HOME } });
  const older = await first.start();
  await until(() => readUses(first.registration.folder).length === 1);
  const newer = await second.start();
  await untilGone(older);
  expect(isAlive(newer)).toBe(true);
});
