// What the gate says goes to a model, which may not be allowed to read every file that it can name.

import { basename } from 'node:path';
import type { Mismatch } from '../edits/nearest.ts';
import { Rejection } from '../system/rejection.ts';
import { workspacesOf } from '../workspace/workspace.ts';
import { type Context, settingsIn } from './context.ts';

const SECRET_NAMES = [
  /^\.env(rc|[._-].*)?$|\.(env|pem|key|p8|p12|pfx|ppk|jks|keystore|tfvars|tfstate)$/i,
  /^id_(rsa|dsa|ecdsa|ed25519)|^[._](netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials)$/i,
  /(^|[._-])(secrets?|credentials?)(\.(json|ya?ml|toml|ini|xml|properties|txt))?$/i,
];

/** The rejection with the nearest line quoted, unless its file is ignored or is named like a store of keys. */
export async function withSafeQuote(context: Context, mismatch: Mismatch): Promise<Rejection> {
  const secrets = await Promise.all(mismatch.sources.map((path) => mayHoldSecrets(context, path).catch(() => true)));
  return secrets.includes(true) ? mismatch : new Rejection(mismatch.quoting);
}

async function mayHoldSecrets(context: Context, path: string): Promise<boolean> {
  const [workspace] = workspacesOf(context.home, [path]);
  if (!workspace || SECRET_NAMES.some((name) => name.test(basename(path)))) return true;
  const { ignore } = settingsIn(context, workspace, workspace.root);
  return workspace.tree.ignores(path, { env: context.env, ignore });
}
