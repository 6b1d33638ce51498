const HOT_COMMANDS = new Set(['hook', 'apply', 'exec', 'check', 'hold', 'resume', 'abort', 'undo']);

/**
 * The folder whose daemon is to serve this command line, if it is one for a daemon. Only the route depends on this
 * quick reading: whoever serves the call parses it properly.
 */
export function daemonFolderFor(argv: readonly string[]): string | undefined {
  let command: string | undefined;
  let folder = '.';
  for (let index = 0; index < argv.length && argv[index] !== '--'; index++) {
    const word = argv[index] ?? '';
    if (word === '--help') return undefined;
    if (word === '--cwd') folder = argv[++index] ?? folder;
    else if (word.startsWith('--cwd=')) folder = word.slice('--cwd='.length);
    else if (word === '--session') index++;
    else if (!word.startsWith('-')) command ??= word;
  }
  return command && HOT_COMMANDS.has(command) ? folder : undefined;
}
