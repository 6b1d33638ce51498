import { RUNNERS } from '../../runners/list.ts';
import type { Environment } from '../../system/process.ts';
import { isProviderCredential } from '../../system/secret-variables.ts';

/** The variables of a run: the caller's, less the credentials of providers, and with those of the setting `env`. */
export function runEnvironment(inherited: Environment, given: Environment = {}): Environment {
  const kept = Object.entries(inherited).filter(([name]) => !isProviderCredential(name));
  const ofTools = RUNNERS.flatMap(({ variables = {} }) => Object.entries(variables));
  return Object.fromEntries(
    [...new Map([...kept, ...ofTools, ...Object.entries(given)])].filter(([, value]) => value !== undefined),
  );
}
