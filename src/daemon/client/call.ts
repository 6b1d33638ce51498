// Every hook pays for what this file imports.

import type { Streams } from '../../cli/streams.ts';
import type { CallRequest, Errand } from '../protocol.ts';
import { currentBuild, currentRealm, type Post } from '../registration.ts';
import { Line, type Outcome } from './connection.ts';

type ClientStreams = Pick<Streams, 'read' | 'out' | 'err' | 'run'>;

/** `unserved`: nothing was done. `lost`: any part of the call may have been. */
export type Service = { ended: 'served'; code: number } | { ended: 'unserved' | 'lost' };

/** Has the daemon of `post` serve a call, after starting or replacing it if need be. */
export async function callDaemon(post: Post, call: CallRequest, streams: ClientStreams): Promise<Service> {
  const outcome = await askDaemon(post, call, streams);
  if (outcome.type === 'done') return { ended: 'served', code: outcome.code };
  return { ended: outcome.type === 'lost' ? 'lost' : 'unserved' };
}

export async function askDaemon(
  post: Post,
  request: CallRequest | { type: 'hello' },
  streams?: ClientStreams,
): Promise<Outcome> {
  for (let attempt = 0; attempt < 2; attempt++) {
    const build = currentBuild();
    const line = await reach(post, build).catch(() => undefined);
    if (!line) break;
    const onErrand = (errand: Errand): void => streams && void runErrand(line, errand, streams);
    const isNear = line.card.realm === currentRealm();
    const outcome: Outcome = isNear ? await line.ask({ ...request, build }, onErrand) : { type: 'declined' };
    if (outcome.type === 'done') {
      streams?.out(outcome.out);
      streams?.err(outcome.err);
      // The daemon hangs up, which the client need not wait for.
      line.send({ type: 'heard' });
    } else {
      line.close();
    }
    if (outcome.type !== 'outdated') return outcome;
  }
  return { type: 'declined' };
}

async function reach(post: Post, build: string): Promise<Line | undefined> {
  const card = post.card();
  const line = card && (await Line.open(card));
  if (line) return line;
  post.vacate(card);
  const { launchDaemon } = await import('./launch.ts');
  return launchDaemon(post, build);
}

async function runErrand(line: Line, errand: Errand, streams: ClientStreams): Promise<void> {
  if (errand.type === 'read') line.send({ type: 'input', text: streams.read(errand.limit) });
  else line.send({ type: 'ran', code: await streams.run(errand.argv, errand.cwd, errand.output) });
}
