import { type Args, has, valuesOf } from './options.ts';

/** The name of the in-place edit that this call makes, if it makes one. */
export function inPlaceEditOf(program: string, args: Args): string | undefined {
  const options = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  if (/^g?sed$/.test(program) && has(options, /^(-[nErsuzab]*[iI]|--i)/)) return 'sed -i';
  if ((program === 'perl' || program === 'ruby') && switchesOf(options).some((word) => IN_PLACE_SWITCH.test(word))) {
    return program === 'perl' ? 'perl -pi' : 'ruby -i';
  }
  if (/^g?awk$/.test(program) && includesInplace(options)) return 'awk -i inplace';
  return undefined;
}

/** Only switches without a value can come before the `i`: `-Mstrict` and `-Ilib` hold one too. */
const IN_PLACE_SWITCH = /^-[pnlawsWtTU\d]*i/;

/** An interpreter's own switches. Those after the name of a script are the script's. */
function switchesOf(args: Args): Args {
  const isValue = (at: number): boolean => /^-([pnlaw\d]*[eE]|[Ir])$/.test(args[at - 1] ?? '');
  const end = args.findIndex((arg, at) => !arg.startsWith('-') && !isValue(at));
  return args.slice(0, end === -1 ? undefined : end).filter((_, at) => !isValue(at));
}

function includesInplace(args: Args): boolean {
  return has(args, /^-iinplace/) || has(valuesOf(args, /^(-i|--include)$/), /^inplace(\.awk)?$/);
}
