import { join } from 'node:path';
import { packageRoot } from '../../system/installation.ts';
import { DEPENDENCY, type Scope, type Splice } from '../harness.ts';
import { lineSplice } from './line-splice.ts';

interface Loader {
  /** Two folders below the project's root, unless it is the user's own. */
  path: string;
  summary: string;
  /** One of our modules, from the root of the package. */
  module: string;
  /** Which of its exports the harness gets. */
  name: string;
}

/** A file that passes on one export of ours, for a harness that loads every module in some folder. */
export function loaderSplice(scope: Scope, { path, summary, module, name }: Loader): Splice {
  const from = scope === 'shared' ? `../../${DEPENDENCY}/${module}` : join(packageRoot, module);
  return lineSplice({
    path,
    summary,
    mark: '// Added by keepgreen init. keepgreen uninstall takes it out.',
    line: `export { ${name} } from ${JSON.stringify(from)};`,
  });
}
