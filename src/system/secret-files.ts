// Which files hold secrets, by their names or their text.

import { basename } from 'node:path';
import { isDotenvName } from './dotenv.ts';

const KEY_STORES = [
  /\.(pem|key|p8|p12|pfx|ppk|jks|keystore|tfvars|tfstate)$/i,
  /^id_(rsa|dsa|ecdsa|ed25519)|^[._](netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials)$/i,
  /(^|[._-])(secrets?|credentials?)(\.(json|ya?ml|toml|ini|xml|properties|txt))?$/i,
];
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY/;

export function isSecretFile(path: string): boolean {
  const name = basename(path);
  return isDotenvName(name) || KEY_STORES.some((pattern) => pattern.test(name));
}

export function holdsPrivateKey(text: string): boolean {
  return PRIVATE_KEY.test(text);
}
