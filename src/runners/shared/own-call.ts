import { basename } from 'node:path';
import type { SimpleCommand } from '../../commands/syntax.ts';
import type { ProjectView } from '../runner.ts';

type IsTool = (argv: readonly string[]) => boolean;

/** Tells the calls of `<program> <subcommand>`. */
export function callOf(program: string, subcommand: string = 'test'): IsTool {
  return ([file = '', ...args]) =>
    basename(file) === basename(program) && args.find((word) => !/^[+-]/.test(word)) === subcommand;
}

/** How the tool is called in `root`: as the view says, or plainly. Undefined if the view's call is not of that tool there. */
export function ownCall(
  root: string,
  { ownCall: own }: ProjectView,
  plain: readonly [string, ...string[]],
  isTool: IsTool,
): SimpleCommand | undefined {
  if (!own) return { env: {}, argv: [...plain] };
  return own.dir === root && isTool(own.argv) ? own : undefined;
}
