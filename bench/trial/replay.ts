// Good work: a real commit, sent whole and then file by file.

import type { FileChange } from './checkout.ts';
import type { Commit } from './commits.ts';
import { Episode, type Rig } from './episode.ts';
import type { Options } from './options.ts';
import { shuffle } from './random.ts';
import type { Call, CommitResult } from './results.ts';
import { workThrough } from './work.ts';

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

/** Every call beyond one for each file is an extra one. */
async function sendInTurn(episode: Episode, order: readonly FileChange[]): Promise<CommitResult['orders'][number]> {
  const { agent } = episode;
  const calls: Call[] = [];
  const resumes = await workThrough({
    steps: order,
    pathsOf: ({ path }) => [path],
    applies: () => true,
    missingAfter: (last) =>
      order.slice(0, order.indexOf(last) + 1).flatMap((change) => (episode.has(change) ? [] : change.path)),
    async send(change) {
      const { call } = await episode.step([change], () => agent.apply(requestFor(change)));
      calls.push(call);
      return call.text;
    },
    resume: (ref, change) => episode.step([change], () => agent.resume(ref)),
    onStuck: ({ path }) => episode.miss('unfinished commit', `After ${path}, a reverted file does not come back.`),
  });
  return { calls, extraCalls: resumes + ((await episode.stop()) ? 1 : 0) };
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

export function requestFor({ path, content }: FileChange): object {
  return content === null ? { path, delete: true } : { path, content };
}
