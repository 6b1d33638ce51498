// A hidden command of keepgreen's that goes on after the answer. A workspace has one run of it at a time.

import { z } from 'zod';
import type { Context } from '../../sessions/context.ts';
import { programPath } from '../../system/installation.ts';
import { launchProgram } from '../../system/process.ts';
import { endLaunched } from '../../system/process-tree.ts';
import type { Workspace } from '../../workspace/workspace.ts';

const runSchema = z.object({ mark: z.string(), pid: z.number().optional(), session: z.string().optional() });
type DetachedRun = z.infer<typeof runSchema>;

export class DetachedCommand {
  /** `file` is where a workspace's store has the run that is under way. */
  constructor(
    private readonly name: string,
    private readonly file: string,
  ) {}

  start({ cwd, env, session, trustedOnly }: Context, workspaces: readonly Workspace[], ...args: string[]): DetachedRun {
    const options = [`--session=${session.id}`, ...(trustedOnly ? ['--trusted-only'] : [])];
    const launched = launchProgram({
      file: process.execPath,
      args: [programPath, this.name, ...options, ...args],
      cwd,
      env: { ...env, KEEPGREEN_DAEMON: '0' },
    });
    for (const { store } of workspaces) store.write(this.file, { ...launched, session: session.id });
    return launched;
  }

  runIn({ store }: Workspace): DetachedRun | undefined {
    return store.read(this.file, runSchema);
  }

  /** Whether there was a run. */
  cancel(workspace: Workspace): boolean {
    const run = this.runIn(workspace);
    if (!run) return false;
    endLaunched(run);
    workspace.store.remove(this.file);
    return true;
  }

  /** For the run itself, as it ends. */
  forget(workspace: Workspace): void {
    if (this.runIn(workspace)?.pid === process.pid) workspace.store.remove(this.file);
  }
}
