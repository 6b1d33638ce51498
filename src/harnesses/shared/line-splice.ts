import { join } from 'node:path';
import { packageRoot } from '../../system/installation.ts';
import { DEPENDENCY, type Scope, type Splice } from '../harness.ts';

interface Lines {
  path: string;
  summary: string;
  /** A comment, by which the line below it is known as ours. */
  mark: string;
  line: string;
}

export const SCRIPT_MARK = '// Added by keepgreen init. keepgreen uninstall takes it out.';

/** One marked line, at the end of a file. */
export function lineSplice({ path, summary, mark, line }: Lines): Splice {
  const find = (text: string): string | undefined =>
    text.includes(mark) ? /^.*\r?\n.*(\r?\n)?/.exec(text.slice(text.indexOf(mark)))?.[0] : undefined;
  return {
    path,
    summary,
    stateIn(text) {
      const ours = find(text);
      if (!ours) return 'absent';
      return ours.split(/\r?\n/)[1] === line ? 'current' : 'stale';
    },
    callsDependency: (text) => find(text)?.includes(`"../../${DEPENDENCY}/`) ?? false,
    addTo: (text) => endLine(text) + [mark, line, ''].join(lineEndOf(text)),
    removeFrom(text, original) {
      const rest = text.replace(find(text) ?? '', '');
      return rest === endLine(original) ? original : rest;
    },
  };
}

function endLine(text: string): string {
  return text === '' || text.endsWith('\n') ? text : text + lineEndOf(text);
}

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
    mark: SCRIPT_MARK,
    line: `export { ${name} } from ${JSON.stringify(from)};`,
  });
}

/** The line end that new lines in `text` should have. */
export function lineEndOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}
