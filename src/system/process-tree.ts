// All that one program has started, and how it is ended.

import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { attempt, hasCode } from './errors.ts';
import { nap } from './nap.ts';

/** Every process that we start inherits marks in this variable, so it is found even after it leaves its process group. */
export const ANCESTORS_VARIABLE = 'KEEPGREEN_TREE';

export interface Grace {
  /** How long the program may go on before it is interrupted, as by Ctrl-C. */
  undisturbedMs: number;
  /** How long it may go on in all before it is killed. */
  totalMs: number;
}

/** Each step of it is a moment to wait, so that it can be carried out with or without an event loop. */
export type Ending = Generator<void>;

interface Member {
  pid: number;
  parent: number;
  name: string;
}

/** For a program that can do no more than obey the interrupt. */
export const BRIEF_GRACE: Grace = { undisturbedMs: 0, totalMs: 2000 };
const LEFTOVER_MS = 1000;
const POLL_MS = 5;
const HAS_PROC = process.platform === 'linux';
/** bubblewrap would end at once and take its program along. npm would pass on a second interrupt, which cuts a teardown short. */
const PASSED_OVER: Partial<Record<NodeJS.Signals, RegExp>> = { SIGINT: /^(bwrap$|npm )/, SIGTERM: /^bwrap$/ };

export class ProcessTree {
  /** `leader` leads a process group. Without one, only the mark counts. The processes in `older` ran before it began. */
  constructor(
    private readonly mark: string,
    private readonly leader?: number,
    private readonly older: ReadonlySet<number> = new Set(),
    /** Matches the command lines of those that may stay. */
    private readonly spared?: RegExp,
  ) {}

  /** Ends the leader, if `hasEnded` does not hold yet, and then whatever it has left behind. */
  *end({ undisturbedMs, totalMs }: Grace, hasEnded: () => boolean = () => !this.isLeft()): Ending {
    const began = Date.now();
    yield* until(hasEnded, began + undisturbedMs);
    if (!hasEnded()) {
      this.signal('SIGINT');
      // A wrapper may end at once, while the tool below it still tears down.
      yield* until(() => hasEnded() && !this.isLeft(), began + totalMs);
    }
    if (!this.isLeft()) return;
    this.signal('SIGTERM');
    yield* until(() => !this.isLeft(), Date.now() + LEFTOVER_MS);
    if (this.isLeft()) this.signal('SIGKILL');
  }

  /** Ends those whose parent has gone, while the leader stays. */
  *endOrphans(): Ending {
    const members = this.members();
    const parents = new Map(members.map(({ pid, parent }) => [pid, parent]));
    const isHeld = (pid = 0): boolean => pid === this.leader || (parents.has(pid) && isHeld(parents.get(pid)));
    const orphans = members.map(({ pid }) => pid).filter((pid) => !isHeld(pid));
    for (const pid of orphans) sendSignal(pid, 'SIGTERM');
    yield* until(() => !orphans.some(isAlive), Date.now() + LEFTOVER_MS);
    for (const pid of orphans.filter(isAlive)) sendSignal(pid, 'SIGKILL');
  }

  private isLeft(): boolean {
    if (HAS_PROC) return this.members().length > 0;
    return this.leader !== undefined && sendSignal(process.platform === 'win32' ? this.leader : -this.leader, 0);
  }

  private signal(signal: NodeJS.Signals): void {
    if (HAS_PROC) {
      for (const { pid, name } of this.members()) if (!PASSED_OVER[signal]?.test(name)) sendSignal(pid, signal);
    } else if (process.platform === 'win32') spawnSync('taskkill', ['/pid', String(this.leader), '/t', '/f']);
    else if (this.leader !== undefined) sendSignal(-this.leader, signal);
  }

  private members(): Member[] {
    const carriesMark = (variable: string): boolean =>
      variable.startsWith(`${ANCESTORS_VARIABLE}=`) && variable.includes(this.mark);
    return [...processIds()].flatMap((pid) => {
      if (this.older.has(pid)) return [];
      const [, name = '', state, parent, group] = /\((.*)\) (\S) (\d+) (\d+)/s.exec(readProc(pid, 'stat')) ?? [];
      if (state === undefined || state === 'Z') return [];
      const belongs = Number(group) === this.leader || readProc(pid, 'environ').split('\0').some(carriesMark);
      return belongs && !this.spared?.test(readProc(pid, 'cmdline')) ? { pid, parent: Number(parent), name } : [];
    });
  }
}

export async function carryOut(ending: Ending): Promise<void> {
  for (const _ of ending) await delay(POLL_MS);
}

/** For when this process is about to exit. */
export function carryOutNow(ending: Ending): void {
  for (const _ of ending) nap(POLL_MS);
}

/** None where processes cannot be listed cheaply. */
export function processIds(): Set<number> {
  return new Set((HAS_PROC ? readdirSync('/proc') : []).map(Number).filter((pid) => pid > 0));
}

export function isAlive(pid: number): boolean {
  // A killed process that nobody has waited for still takes signals.
  return sendSignal(pid, 0) && !/\) Z /.test(readProc(pid, 'stat'));
}

/** The value that a running program was given for an option such as `--settings`. */
export function optionOf(pid: number, name: string): string | undefined {
  // `ps` does not show where an argument ends, so there it is taken to end at the next option.
  const line = HAS_PROC
    ? Buffer.from(readProc(pid, 'cmdline'), 'latin1').toString()
    : spawnSync('ps', ['-ww', '-o', 'args=', '-p', String(pid)], { encoding: 'utf8' }).stdout?.replace(
        / (?=--?\w)|\n/g,
        '\0',
      );
  return new RegExp(`\0${name}[\0= ]([^\0]+)`).exec(line ?? '')?.[1];
}

function* until(holds: () => boolean, deadline: number): Ending {
  while (Date.now() < deadline && !holds()) yield;
}

function readProc(pid: number, name: string): string {
  return attempt(() => readFileSync(`/proc/${pid}/${name}`, 'latin1')) ?? '';
}

/** Whether the process exists. */
function sendSignal(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch (error) {
    return hasCode(error, 'EPERM');
  }
}
