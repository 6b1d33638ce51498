import { createInterface } from 'node:readline';
import { Rejection } from '../../system/rejection.ts';
import type { Terminal } from '../../system/terminal.ts';
import type { Invocation } from '../command.ts';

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
  const answer = (): Promise<boolean> => readAnswer(terminal, question, usual);
  return terminal.whileAsking?.(answer) ?? answer();
}

function readAnswer(terminal: Terminal, question: string, usual: 'yes' | 'no'): Promise<boolean> {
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
