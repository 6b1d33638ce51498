// Good work: a real commit, sent whole and then file by file.

import type { FileChange } from './checkout.ts';
import type { Commit } from './commits.ts';
import { Episode, type Rig } from './episode.ts';
import type { Options } from './options.ts';
import { shuffle } from './random.ts';
import type { Call, CommitResult } from './results.ts';

export async function replay(
  rig: Rig,
  commit: Commit,
  options: Pick<Options, 'seed' | 'orders'>,
): Promise<CommitResult> {
  const { id, parent, changes } = commit;
  const episode = new Episode(rig, parent);
  const { call: whole } = await episode.step(changes, () => episode.agent.apply(changes.map(requestFor)));
  await episode.end();

  const result: CommitResult = { commit: id, whole, orders: [], misses: episode.misses };
  for (const order of ordersOf(commit, options)) {
    const piecemeal = new Episode(rig, parent);
    result.orders.push(await sendInTurn(piecemeal, order));
    result.misses.push(...piecemeal.misses);
  }
  return result;
}

/** The agent does what a verdict says and no more. Every call beyond one for each file is an extra one. */
async function sendInTurn(episode: Episode, order: readonly FileChange[]): Promise<CommitResult['orders'][number]> {
  const { agent } = episode;
  const calls: Call[] = [];
  let extraCalls = 0;
  for (const change of order) {
    const { call, answer } = await episode.step([change], () => agent.apply(requestFor(change)));
    calls.push(call);
    if (call.outcome !== 'reverted') continue;
    extraCalls += 1;
    const { call: resumed } = await episode.step([change], async () => (await agent.resume(answer)) ?? answer);
    if (resumed.outcome === 'reverted') episode.miss('unfinished commit', `${change.path} does not come back.`);
  }
  if (await episode.stop()) extraCalls += 1;
  return { calls, extraCalls };
}

/** Distinct orders, in pairs of a shuffle and its reverse, so that of any two files each comes first once. */
function ordersOf({ id, changes }: Commit, { seed, orders }: Pick<Options, 'seed' | 'orders'>): FileChange[][] {
  if (changes.length < 2) return [];
  const drawn = Array.from({ length: orders }, (_, index) => {
    const order = shuffle(changes, seed, `${id} ${Math.floor(index / 2)}`);
    return index % 2 === 0 ? order : order.toReversed();
  });
  return [...new Map(drawn.map((order) => [order.map(({ path }) => path).join('\0'), order])).values()];
}

function requestFor({ path, content }: FileChange): object {
  return content === null ? { path, delete: true } : { path, content };
}
