import { readFileSync, rmSync } from 'node:fs';
import { ifPresent } from '../../system/errors.ts';
import type { Environment } from '../../system/process.ts';
import { currentRealm, Post } from '../registration.ts';
import { askDaemon } from './call.ts';
import { Line } from './connection.ts';
import { isDaemonAllowed } from './switch.ts';

export type DaemonState =
  | { running: true; pid: number; version: string }
  /** `failure`: what the last one said as it crashed, or failed to start. */
  | { running: false; switchedOff: boolean; failure?: string };

export interface Whereabouts {
  cwd: string;
  env: Environment;
}

/** Looks, and starts nothing. */
export async function daemonState({ cwd, env }: Whereabouts): Promise<DaemonState> {
  const post = Post.at(cwd, env);
  const line = await openLine(post);
  line?.close();
  if (line) return { running: true, pid: line.card.pid, version: line.card.version };
  const failure = ifPresent(() => readFileSync(post.pathOf('log'), 'utf8'))?.split('\n')[0];
  return { running: false, switchedOff: !isDaemonAllowed(env), failure: failure || undefined };
}

/** Sees to it that a daemon of this build is running, if one may and can. */
export async function startDaemon(where: Whereabouts): Promise<DaemonState> {
  if (!isDaemonAllowed(where.env)) return { running: false, switchedOff: true };
  const post = Post.at(where.cwd, where.env);
  rmSync(post.pathOf('log'), { force: true });
  // The first may be found stuck, and killed.
  if ((await askDaemon(post, { type: 'hello' })).type === 'lost') await askDaemon(post, { type: 'hello' });
  return daemonState(where);
}

/** `finishing`: it takes no more calls, and leaves once those under way are answered. */
export async function stopDaemon({ cwd, env }: Whereabouts): Promise<'none' | 'stopped' | 'finishing'> {
  const post = Post.at(cwd, env);
  const line = await openLine(post);
  const outcome = line?.card.realm === currentRealm() ? await line.ask({ type: 'stop', build: '' }) : undefined;
  line?.close();
  // A daemon of another realm cannot be asked, but leaves when its card is gone.
  const card = line?.card ?? post.card();
  if (card) post.vacate(card);
  return !line ? 'none' : outcome?.type === 'lost' ? 'stopped' : 'finishing';
}

async function openLine(post: Post): Promise<Line | undefined> {
  const card = post.card();
  return card && Line.open(card);
}
