// Reads and edits a tool's arguments.

export interface Unwanted {
  /** Matches options that stand alone. */
  flags?: RegExp;
  /** Matches options that take a value, after `=` or as the next word. */
  valued?: RegExp;
}

const ONLY_INFORMS = /^(--version|--help|-h|--init)$/;

export function withoutOptions(args: readonly string[], { flags, valued }: Unwanted): string[] {
  const isValue = (index: number): boolean => !!valued?.test(args[index - 1] ?? '');
  return args.filter((arg, index) => !flags?.test(nameOf(arg)) && !valued?.test(nameOf(arg)) && !isValue(index));
}

/** As `withoutOptions`, and nothing for a call that asks for help, or has an argument that `refused` matches. */
export function checkingArgs(args: readonly string[], unwanted: Unwanted & { refused?: RegExp }): string[] | undefined {
  return hasOption(args, ONLY_INFORMS) || (unwanted.refused && hasOption(args, unwanted.refused))
    ? undefined
    : withoutOptions(args, unwanted);
}

export function hasOption(args: readonly string[], option: RegExp): boolean {
  return args.some((arg) => option.test(nameOf(arg)));
}

/** Puts `options` straight after `subcommand`, and so before any `--` or list of packages. */
export function withOptions(args: readonly string[], subcommand: string, options: readonly string[]): string[] {
  return args.toSpliced(args.indexOf(subcommand) + 1, 0, ...options);
}

function nameOf(arg: string): string {
  return arg.replace(/=.*/s, '');
}
