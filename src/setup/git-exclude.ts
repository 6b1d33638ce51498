import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Splice } from '../harnesses/harness.ts';
import { lineSplice } from '../harnesses/shared/line-splice.ts';
import type { Context } from '../sessions/context.ts';
import { relativePosix } from '../system/paths.ts';
import { readProgram } from '../system/process.ts';

/** Keeps a file that holds this machine's paths out of commits, with no change to .gitignore. Nothing without git. */
export async function gitExclusion(context: Context, path: string): Promise<Splice | undefined> {
  const { root } = context.here;
  const excludes = await askGit(context, ['rev-parse', '--git-path', 'info/exclude']);
  if (!excludes) return undefined;
  const name = relativePosix(root, path);
  return lineSplice({
    path: resolve(root, excludes),
    summary: `an ignore rule for ${name}`,
    mark: `# Added by keepgreen init: ${name} holds paths of this machine.`,
    line: `/${name}`,
  });
}

/** No rule keeps such a file out of commits. */
export async function isTracked(context: Context, path: string): Promise<boolean> {
  return Boolean(await askGit(context, ['ls-files', '--', path]));
}

async function askGit({ env, here }: Context, args: string[]): Promise<string | undefined> {
  return existsSync(join(here.root, '.git')) ? readProgram({ file: 'git', args, cwd: here.root, env }) : undefined;
}
