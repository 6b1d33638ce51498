// Serves a call in this process.

import { MAX_REQUEST_BYTES } from '../edits/request.ts';
import { runAttached } from '../system/process.ts';
import { Rejection } from '../system/rejection.ts';
import type { Terminal } from './command.ts';
import { dispatch } from './dispatch.ts';

export function main(argv: readonly string[]): Promise<number> {
  // A reader that has gone away, as `| head` does, is no reason to stop halfway through a change.
  process.stdout.on('error', () => {});
  return dispatch(argv, ownTerminal());
}

function ownTerminal(): Terminal {
  const { env, stdout, stderr } = process;
  return {
    cwd: process.cwd(),
    env,
    isInteractive: stdout.isTTY === true,
    input: readInput,
    out: (text) => void stdout.write(text),
    err: (text) => void stderr.write(text),
    run: ([file = '', ...args], cwd, output) => runAttached({ file, args, cwd, env }, output),
  };
}

async function readInput(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin.isTTY ? [] : (process.stdin as AsyncIterable<Buffer>)) {
    size += chunk.length;
    if (size > MAX_REQUEST_BYTES)
      throw new Rejection(`the input is over the limit of ${MAX_REQUEST_BYTES / 1024 ** 2} MB.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}
