// A line at the foot of a terminal that is drawn again and again, and makes way for all other output.

import { attempt } from '../system/errors.ts';
import type { Terminal } from '../system/terminal.ts';

const TICK_MS = 250;
const CLEAR = '\r\x1b[K';
/** A line that wrapped could not be cleared. */
const [NO_WRAP, WRAP] = ['\x1b[?7l', '\x1b[?7h'];

export function canRedraw({ isInteractive, env }: Terminal): boolean {
  return isInteractive && env.TERM !== 'dumb';
}

/** Shows `line` while `work` goes on, which must write to the terminal that it is given. Quick work shows none. */
export async function withLiveLine<T>(
  terminal: Terminal,
  line: () => string,
  work: (terminal: Terminal) => Promise<T>,
): Promise<T> {
  let shown = '';
  let isAsking = false;
  const show = (text: string): void => {
    if (text !== shown) terminal.out(text ? CLEAR + NO_WRAP + text + WRAP : CLEAR);
    shown = text;
  };
  const write = (stream: 'out' | 'err') => (text: string) => {
    show('');
    terminal[stream](text);
  };
  const timer = setInterval(() => isAsking || show(attempt(line) ?? ''), TICK_MS);
  try {
    return await work({
      cwd: terminal.cwd,
      env: terminal.env,
      isInteractive: terminal.isInteractive,
      get isAbandoned() {
        return terminal.isAbandoned;
      },
      read: (limit) => terminal.read(limit),
      run: (...args) => terminal.run(...args),
      out: write('out'),
      err: write('err'),
      whileAsking(ask) {
        show('');
        isAsking = true;
        return ask().finally(() => {
          isAsking = false;
        });
      },
    });
  } finally {
    clearInterval(timer);
    show('');
  }
}
