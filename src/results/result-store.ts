// The one store of results. A result is found by the bytes that it is true of, whoever ran it and in whichever worktree.

import type { z } from 'zod';
import { steadyVariables } from '../runners/shared/environment-digest.ts';
import type { Context } from '../sessions/context.ts';
import type { TreeId } from '../workspace/snapshots/snapshot.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { installsOf } from './inputs.ts';
import { RepositoryStore } from './repository-store.ts';

/** The results of one task, in one environment. */
export class ResultStore<Result> {
  /** A digest of what decides a result beside the files: variables, installed packages and the sandbox. */
  readonly environment: string;
  private readonly shared: RepositoryStore;

  /** `name` tells the task from all others that run in `dir`. */
  constructor(
    { home, env, sandbox }: Context,
    workspace: Workspace,
    private readonly task: { dir: string; name: unknown },
    private readonly schema: z.ZodType<Result>,
  ) {
    this.shared = new RepositoryStore(home, workspace, 'results');
    this.environment = this.shared.digestOf([steadyVariables(env), installsOf(task.dir, workspace.root), sandbox?.()]);
  }

  find(tree: TreeId | undefined): Result | undefined {
    return tree === undefined ? undefined : this.shared.read(this.nameOf(tree), this.schema);
  }

  /** With no result, an earlier one is forgotten. */
  keep(tree: TreeId, result: Result | undefined): void {
    if (result) this.shared.write(this.nameOf(tree), result);
    else this.shared.store.remove(this.nameOf(tree));
  }

  private nameOf(tree: TreeId): string {
    return `${this.shared.digestOf([this.task, tree, this.environment])}.json`;
  }
}
