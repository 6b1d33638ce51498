export interface FlagChanges {
  /** Flags to drop. A `true` or `false` after one goes with it. */
  switches: RegExp;
  /** Flags to drop, each with the value that may follow it as a word of its own. */
  valued?: [flag: RegExp, value: RegExp][];
  add: readonly string[];
}

/** Tools refuse a flag that is given twice, or read it as a list, so ours replace the script's. */
export function changeFlags(args: readonly string[], { switches, valued = [], add }: FlagChanges): string[] {
  const rules: [RegExp, RegExp][] = [...valued, [switches, /^(true|false)$/]];
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  const kept = args.slice(0, end).filter((word, index) => {
    const name = word.replace(/=.*/s, '').replace(/^--no-/, '--');
    const previous = args[index - 1] ?? '';
    return !rules.some(([flag, value]) => flag.test(name) || (flag.test(previous) && value.test(word)));
  });
  return [...kept, ...add, ...args.slice(end)];
}

export function changeOwnFlags(changes: FlagChanges): void {
  process.argv.push(...changeFlags(process.argv.splice(2), changes));
}
