import { realpathSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { quoteWord } from '../commands/syntax.ts';
import type { SuggestedCommand } from '../runners/runner.ts';
import { ifPresent } from '../system/errors.ts';
import { programPath } from '../system/installation.ts';
import { once } from '../system/once.ts';
import { isWithin, relativePosix } from '../system/paths.ts';
import type { Environment } from '../system/process.ts';
import { printable } from './text.ts';

export interface Surroundings {
  cwd: string;
  root: string;
  env: Environment;
  callsBy: 'shell' | 'tool' | 'nothing';
}

/** How paths and commands are spelled for one reader. */
export class Reader {
  /** Finding it takes a search of PATH, and one answer may offer several commands. */
  private readonly program: () => string = once(() => invocation(this.at.env));

  constructor(private readonly at: Surroundings) {}

  get canFetch(): boolean {
    return this.at.callsBy !== 'nothing';
  }

  /** Relative where that is shorter to read, and always usable as a tool's argument. */
  path(path: string): string {
    return isWithin(this.at.root, path) ? relativePosix(this.at.cwd, path) : path;
  }

  /** As `path`, with no control codes. */
  label(path: string): string {
    return printable(this.path(path));
  }

  /** A command that works when pasted, such as `keepgreen resume 3c4b2513`. */
  command(words: string): string {
    // Only a person may set a project up or trust it, so no tool does that.
    const isTool = this.at.callsBy === 'tool' && words !== 'trust' && words !== 'init';
    return isTool ? describeToolCall(words) : this.personsCommand(words);
  }

  /** A person has a shell, however the agent calls. */
  personsCommand(words: string): string {
    return `${this.program()} ${words}`;
  }

  /** A command of the project's own, with the `cd` that it needs from where the reader stands. */
  projectCommand({ command, dir }: SuggestedCommand): string {
    return dir === this.at.cwd ? command : `cd ${quoteWord(this.label(dir))} && ${command}`;
  }

  /** A shell may not know whose it is, so the hold is named there. */
  abortCommand(holdId: string): string {
    return this.command(this.at.callsBy === 'shell' ? `abort ${refOf(holdId)}` : 'abort');
  }
}

export function refOf(id: string): string {
  return id.slice(0, 8);
}

/** How a shell with this PATH starts this very keepgreen. */
export function invocation({ PATH = '' }: Environment): string {
  // npm and npx put node_modules/.bin on our PATH, and not on the agent's.
  const folders = PATH.split(delimiter).filter((dir) => dir !== '' && !/node_modules[/\\]\.bin$/.test(dir));
  const find = (name: string): string | undefined =>
    folders.map((dir) => ifPresent(() => realpathSync(join(dir, name)))).find(Boolean);
  if (find('keepgreen') === programPath) return 'keepgreen';
  return `${(find('node') ?? find('node.exe')) ? 'node' : quoteWord(process.execPath)} ${quoteWord(programPath)}`;
}

/** `show 3c4b2513 --page 2` becomes `keepgreen's show tool, ref 3c4b2513, page 2`. */
function describeToolCall(words: string): string {
  const [command = '', ...options] = words.split(' --');
  const [name, ref] = command.split(' ');
  return [`keepgreen's ${name} tool`, ...(ref ? [`ref ${ref}`] : []), ...options].join(', ');
}
