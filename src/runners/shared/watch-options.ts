// The options with which the tools that we know watch, or write snapshots. A run with no probe in it goes without them.

const NAME = '-u|--(watch(-?all)?|update|(test-)?update-?snapshots?|snapshot-update)';
const VALUE = '(true|false|all|new|none)';
const WORD = new RegExp(`^(${NAME})(=${VALUE})?$`, 'i');
/** In a package's script `-w` watches too, but jest's `-w 2` counts workers. */
const IN_SCRIPT = new RegExp(String.raw` (${NAME}|-w(?! \d))([= ]${VALUE})?(?=[\s;&|)]|$)`, 'gi');

export function argvWithoutWatchOrUpdate(argv: readonly string[]): string[] {
  return argv.filter((word) => !WORD.test(word));
}

export function scriptWithoutWatchOrUpdate(script: string): string {
  return script.replace(IN_SCRIPT, '').replace(/\b(vitest(?:\.mjs)?) (watch|dev)\b/, '$1 run');
}
