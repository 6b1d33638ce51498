import { namedPath } from './named-paths.ts';
import { type Args, operands, valuesOf } from './options.ts';

/** `to` is the new name, or the folder that takes it. */
export interface Move {
  from: string;
  to: string;
}

/** What this call moves, if it is one of `mv`. */
export function movesOf(program: string, args: Args, folder: string): Move[] {
  if (!/^g?mv$/.test(program)) return [];
  const words = operands(args, '-t --target-directory -S --suffix');
  const to = namedPath(valuesOf(args, /^(-t|--target-directory)$/)[0] ?? words.pop() ?? '', folder);
  return words.flatMap((word) => namedPath(word, folder) ?? []).flatMap((from) => (to ? { from, to } : []));
}
