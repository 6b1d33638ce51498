// What the gate says goes to a model, which may not be allowed to read every file that it can name.

import { dirname } from 'node:path';
import type { Mismatch } from '../edits/nearest.ts';
import type { Mask } from '../system/masking.ts';
import { Rejection } from '../system/rejection.ts';
import { isSecretFile } from '../system/secret-files.ts';
import { workspacesOf } from '../workspace/workspace.ts';
import { type Context, settingsIn } from './context.ts';
import { maskFor } from './masks.ts';

/** The rejection with the nearest line quoted, unless its file may hold secrets. */
export async function withSafeQuote(context: Context, mismatch: Mismatch): Promise<Rejection> {
  const masks = await Promise.all(mismatch.sources.map((path) => maskForQuoting(context, path)));
  if (masks.length === 0 || !masks.every((mask) => mask !== undefined)) return mismatch;
  return new Rejection(masks.reduce((text, mask) => mask(text), mismatch.quoting));
}

/** What text of this file must pass through. Nothing may be quoted of one that is ignored, or is named like a store of keys. */
export async function maskForQuoting(context: Context, path: string): Promise<Mask | undefined> {
  try {
    const [workspace] = workspacesOf(context.home, [path]);
    if (!workspace || isSecretFile(path)) return undefined;
    const { ignore } = settingsIn(context, workspace, workspace.root);
    if (await workspace.tree.ignores(path, { env: context.env, ignore })) return undefined;
    return maskFor({ top: workspace.root, dir: dirname(path) }, context.env);
  } catch {
    return undefined;
  }
}
