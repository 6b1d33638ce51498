// What a project's own checkers say of a tree, read with none of the gate's code.

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Checkout, FileChange } from '../trial/checkout.ts';
import { runShell } from '../trial/shell.ts';

const LIMIT_MS = 300_000;
const PLACED = /^\s*(?:vet: )?(?:\.\/)?(?<file>[\w./-]+\.(?:[jt]s|py|go|rs))[(:]\d+[\d,:)]*(?<message>.*)/;
const NO_DIAGNOSTIC = /^ note:|^ - (warning|information):/;

export interface Said {
  file: string;
  message: string;
}

export async function diagnosticsOf(
  checkout: Checkout,
  commands: readonly string[],
  commit: string,
  changes: readonly FileChange[] = [],
): Promise<Said[]> {
  checkout.moveTo(commit);
  for (const { path, content } of changes) {
    if (content === null) rmSync(join(checkout.dir, path));
    else checkout.write(path, content);
  }
  const { output } = await runShell(
    commands.map((command) => `(${command})`).join('\n'),
    checkout.dir,
    LIMIT_MS,
    checkout.env,
  );
  return stripVTControlCharacters(output)
    .split('\n')
    .flatMap((line) => {
      const { file, message = '' } = PLACED.exec(line)?.groups ?? {};
      return file && !NO_DIAGNOSTIC.test(message) ? { file, message: message.replace(/\b\d+\b/g, '') } : [];
    });
}

/** How many more of each message there are `after`, in whatever file and on whatever line. */
export function countAdded(before: readonly Said[], after: readonly Said[]): number {
  const old = before.map(({ message }) => message);
  return after.filter(({ message }) => {
    const index = old.indexOf(message);
    if (index >= 0) old.splice(index, 1);
    return index < 0;
  }).length;
}
