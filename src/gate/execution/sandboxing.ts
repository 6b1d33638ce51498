// Where the agent's shell is sandboxed, so is the project's code, which the agent can write.

import { dirname, join, relative } from 'node:path';
import { namesOf } from '../../runners/list.ts';
import type { Context } from '../../sessions/context.ts';
import { probePath } from '../../system/installation.ts';
import type { LaunchRules } from '../../system/launcher.ts';
import { isWithin } from '../../system/paths.ts';
import type { Environment } from '../../system/process.ts';
import { accessAt, orderRules, type PathRule, pathsMatching } from '../../system/sandbox/path-rules.ts';
import type { SandboxPolicy } from '../../system/sandbox/policy.ts';
import { findSandboxTool } from '../../system/sandbox/sandbox.ts';
import { withPlaceholders } from '../../workspace/state/placeholders.ts';
import { withScratch } from '../../workspace/state/scratch.ts';
import type { Store } from '../../workspace/state/store.ts';
import { mayRunUnsandboxed, type Workspace } from '../../workspace/workspace.ts';

export interface RunFolders {
  workspace: Workspace;
  cache: Store;
  scratch: Store;
  /** The copy of the workspace in which the run takes place. */
  copy?: string;
}

/** What a sandbox changes about a job. */
export interface Confinement {
  sandbox: LaunchRules['sandbox'];
  variables: Environment;
}

export function policyFor({ sandbox }: Context, workspace: Workspace): SandboxPolicy | undefined {
  return sandbox && !mayRunUnsandboxed(workspace) ? sandbox() : undefined;
}

export function withConfinement<T>(
  context: Context,
  folders: RunFolders,
  use: (confinement?: Confinement) => Promise<T>,
): Promise<T> {
  const { env, home } = context;
  const { workspace, cache, scratch, copy } = folders;
  const policy = policyFor(context, workspace);
  if (!policy) return use();
  const tool = findSandboxTool(env, workspace.root);
  if (!tool) throw new Error('no sandbox can start');

  return withScratch(home, (temporary) => {
    const toolCaches = workspace.store.within('cache', 'sandbox');
    const ours = [cache, scratch, temporary, toolCaches].map((store) => store.make());
    const rules = rulesFor(policy, folders, home, copy ? [...ours, copy] : ours);
    const isOpen = (path: string): boolean => !isWithin(home.dir, path) && accessAt(rules, dirname(path)) === 'write';
    const toProtect = rules.filter(({ path, access }) => access === 'read' && isOpen(path)).map(({ path }) => path);
    const variables = Object.fromEntries([
      ['TMPDIR', temporary.dir],
      ...[...namesOf('cacheVariables')].map((name) => [name, join(toolCaches.dir, name)]),
      ...policy.withheldVariables.map((name) => [name, undefined]),
    ]);
    return withPlaceholders(home, process.platform === 'linux' ? toProtect : [], (placeholders) => {
      const all = [...rules, ...placeholders.map((path): PathRule => ({ path, access: 'read' }))];
      return use({ sandbox: { ...policy, tool, rules: all, scratch: scratch.dir }, variables });
    });
  });
}

/** The state is hidden: it holds trust, and copies of files that the policy may hide. */
function rulesFor(policy: SandboxPolicy, { workspace, copy }: RunFolders, home: Store, ours: string[]): PathRule[] {
  const { root } = workspace;
  const expand = (rules: readonly string[]): string[] =>
    rules.flatMap((rule) => pathsMatching(rule, root)).filter((path) => !isWithin(home.dir, path));
  const lists = {
    writable: expand(policy.writable),
    readOnly: expand(policy.readOnly),
    hidden: expand(policy.hidden),
    readable: expand(policy.readable),
  };
  const hiddenInCopy = lists.hidden.flatMap((path) =>
    copy && isWithin(root, path) ? join(copy, relative(root, path)) : [],
  );
  return orderRules(lists, [
    ...[home.dir, ...hiddenInCopy].map((path): PathRule => ({ path, access: 'none' })),
    ...ours.map((path): PathRule => ({ path, access: 'write' })),
    { path: probePath(''), access: 'read' },
  ]);
}
