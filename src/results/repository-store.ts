// What the worktrees of one repository share.

import type { z } from 'zod';
import { digest } from '../system/digest.ts';
import { tryParseJson } from '../system/json.ts';
import { literalPattern } from '../system/patterns.ts';
import { repositoryOf } from '../workspace/git.ts';
import type { Store } from '../workspace/state/store.ts';
import type { Workspace } from '../workspace/workspace.ts';

const ROOT = '<worktree root>';

/** Paths are stored from the worktree's root, so what one worktree writes reads as another's own. */
export class RepositoryStore {
  readonly store: Store;
  /** As it is spelt in JSON. */
  private readonly root: string;

  constructor(home: Store, { root }: Workspace, folder: string) {
    this.store = home.within('repositories', digest(repositoryOf(root)), folder);
    this.root = JSON.stringify(root).slice(1, -1);
  }

  /** The same in every worktree. */
  digestOf(value: unknown): string {
    return digest(this.textOf(value));
  }

  read<T>(name: string, schema: z.ZodType<T>): T | undefined {
    const text = this.store.readBytes(name)?.toString();
    return text === undefined
      ? text
      : tryParseJson(
          schema,
          text.replaceAll(ROOT, () => this.root),
        );
  }

  write(name: string, value: unknown): void {
    this.store.updateBytes(name, this.textOf(value));
  }

  private textOf(value: unknown): string {
    return JSON.stringify(value).replace(new RegExp(`${literalPattern(this.root)}(?![\\w.-])`, 'g'), ROOT);
  }
}
