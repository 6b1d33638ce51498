// Reading a program's arguments, as far as sorting needs it.

export type Args = readonly string[];

/** The arguments from the first operand on. `valued` lists, with spaces between, the options that take the next word. */
export function afterOptions(args: Args, valued: string = ''): Args {
  const takesValue = valued.split(' ');
  let at = 0;
  for (let arg = args[0]; arg !== undefined && /^[-+]./.test(arg); arg = args[at]) {
    at += takesValue.includes(arg) ? 2 : 1;
    if (arg === '--') break;
  }
  return args.slice(at);
}

/** Every argument that is neither an option nor the value of one. */
export function operands(args: Args, valued: string = ''): string[] {
  const takesValue = valued.split(' ');
  return args.filter((arg, at) => !/^-./.test(arg) && !takesValue.includes(args[at - 1] ?? '--'));
}

/** The values of an option, in the spellings `-e x` and `--expression=x`. */
export function valuesOf(args: Args, option: RegExp): string[] {
  return args.flatMap((arg, at) => {
    const [name = '', ...joined] = arg.split('=');
    if (!option.test(name)) return [];
    return joined.length > 0 ? [joined.join('=')] : args.slice(at + 1, at + 2);
  });
}

export function has(args: Args, pattern: RegExp): boolean {
  return args.some((arg) => pattern.test(arg));
}

/** A lookup from a table whose keys each list several names, with spaces between. */
export function byName<T>(table: Record<string, T>): ReadonlyMap<string, T> {
  return new Map(Object.entries(table).flatMap(([names, value]) => names.split(' ').map((name) => [name, value])));
}

/** The package and the file of a program that npm, Yarn or Corepack has installed. */
const PACKAGED =
  /^(?:.*\/)?(?:node_modules|corepack|\.yarn)\/(?:@?([^/]+)\/)?(?:.*\/)?([^/]+?)(?:-cli|-[\d.]+)?\.[cm]?js$/;

/** `/usr/bin/sed` is sed, but `./sed` is some script of the project, and keeps its path. */
export function programName(word: string): string {
  const [, owner = '', file] = PACKAGED.exec(word.replaceAll('\\', '/')) ?? [];
  if (file) return /^(cli|index|bin|main|run)$/.test(file) ? owner : file;
  const name = /^(?:(?:.*\/)?(?:s?bin|\.bin|Scripts)\/)?([^/]+?)(?:\.exe|\.cmd)?$/.exec(word)?.[1] ?? word;
  return name.replace(/^(python|pip|perl|ruby)[\d.]+$/, '$1');
}
