import { createInterface } from 'node:readline';
import { Rejection } from '../system/rejection.ts';
import type { Invocation } from './command.ts';

const TICK_MS = 1000;
const CLEAR_LINE = '\r\x1b[K';

/** With `--json`, the standard output is kept for the result. */
export function say({ json, terminal }: Invocation, text: string): void {
  if (text) (json ? terminal.err : terminal.out)(`${text}\n`);
}

/** Whether to carry out the plan that was just shown. */
export async function isAgreed(invocation: Invocation): Promise<boolean> {
  if (invocation.options.yes) return true;
  if (!canAsk(invocation))
    throw new Rejection('nothing was written, since there is no terminal to ask at. Add --yes to go ahead.');
  return ask(invocation, 'Go ahead?');
}

function canAsk({ terminal }: Invocation): boolean {
  return terminal.isInteractive && process.stdin.isTTY;
}

/** Whether to ask what `--yes` does not answer. */
export function mayAskMore(invocation: Invocation): boolean {
  return canAsk(invocation) && !invocation.options.yes && !invocation.options['dry-run'];
}

/** `usual` is what a bare Enter says. */
export function ask({ terminal }: Invocation, question: string, usual: 'yes' | 'no' = 'yes'): Promise<boolean> {
  const reader = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise((resolve) => {
    // Ctrl-C and Ctrl-D close the reader with no answer.
    const decline = (): void => {
      terminal.err('\n');
      resolve(false);
    };
    reader.once('close', decline);
    reader.question(`${question} ${usual === 'yes' ? '[Y/n]' : '[y/N]'} `, (answer) => {
      resolve(/^(y|yes)$/i.test(answer.trim() || usual));
      reader.off('close', decline).close();
    });
  });
}

/** Counts the seconds on a terminal while `work` goes on. */
export async function withProgress<T>(invocation: Invocation, title: string, work: () => Promise<T>): Promise<T> {
  const { json, terminal } = invocation;
  if (json || !terminal.isInteractive) {
    say(invocation, `${title}...`);
    return work();
  }
  const began = Date.now();
  const draw = (): void => terminal.out(`${CLEAR_LINE}${title}... ${Math.round((Date.now() - began) / 1000)} s`);
  const ticker = setInterval(draw, TICK_MS);
  draw();
  try {
    return await work();
  } finally {
    clearInterval(ticker);
    terminal.out(CLEAR_LINE);
  }
}
