// The only way to start a project's code.

import { randomUUID } from 'node:crypto';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { END_VARIABLE } from './end-request.ts';
import { attempt } from './errors.ts';
import { isOnPath } from './files.ts';
import { type Exit, type Program, readProgram, type Started, startProgram, type Watch } from './process.ts';
import { BRIEF_GRACE, type Grace } from './process-tree.ts';
import { removeOutwardLinks } from './sandbox/outward-links.ts';
import { inSandbox, type Sandbox } from './sandbox/sandbox.ts';

export interface LaunchRules {
  /** A folder that the programs can read, and that lasts as long as they do. */
  folder: string;
  /** How long the test in hand may go on once its program is asked to end. */
  graceMs: number;
  /** The programs run inside it, and may write `folder` and `scratch`. */
  sandbox?: Sandbox & { scratch: string };
}

export class Launcher {
  constructor(private readonly rules: LaunchRules) {}

  /** Runs a program to its end, with no input. Never throws, and holds no output in memory. */
  run = (program: Program, watch: Watch = {}): Promise<Exit> => this.launch(program, watch, false).exit;

  /** The output of a short query such as `go list`, or nothing if it fails. */
  read(program: Program, signal: AbortSignal): Promise<string | undefined> {
    return readProgram(program, signal, this.run);
  }

  /** Starts a program that stays, and is spoken to through its input. */
  start(program: Program, watch: Watch): Started {
    return this.launch(program, watch, true);
  }

  /** What a program gets that is asked to end now. Some take the interrupt itself as the request to finish their test. */
  graceFor({ hasTestInHand }: Watch): Grace {
    const { graceMs } = this.rules;
    return { undisturbedMs: hasTestInHand?.() ? graceMs : 0, totalMs: graceMs + BRIEF_GRACE.totalMs };
  }

  private launch(program: Program, watch: Watch, takesInput: boolean): Started {
    const { folder, sandbox } = this.rules;
    const request = join(folder, `end-${randomUUID()}`);
    const asked = { ...program, env: { ...program.env, [END_VARIABLE]: request } };
    // The sandbox's own complaint would read as a failure of the tests.
    if (sandbox && !isFound(program)) return notStarted(`${program.file} not found`);
    const started = startProgram(sandbox ? inSandbox(asked, sandbox) : asked, {
      ...watch,
      takesInput,
      askToEnd: () => attempt(() => writeFileSync(request, '', { flag: 'wx' })),
      grace: () => this.graceFor(watch),
    });
    const tidy = (): void => {
      rmSync(request, { force: true, recursive: true });
      if (sandbox) for (const top of [folder, sandbox.scratch]) removeOutwardLinks(top);
    };
    return { ...started, exit: started.exit.finally(tidy) };
  }
}

function isFound({ file, cwd, env }: Program): boolean {
  return file.includes('/') ? existsSync(resolve(cwd, file)) : isOnPath(file, env);
}

function notStarted(reason: string): Started {
  const nothing = async (): Promise<void> => {};
  return { exit: Promise.resolve({ ended: 'unstarted', reason }), send: nothing, stop: nothing, endOrphans: nothing };
}
