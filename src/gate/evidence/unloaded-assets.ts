// Whether the record alone shows that no test loads a stylesheet, a template or SQL. In any doubt it does not.

import { basename } from 'node:path';
import { type Ledger, marksOf } from '../../ledger/ledger.ts';
import type { ChangedFile, ProjectView, Suite } from '../../runners/runner.ts';
import { reachable } from '../../system/collections.ts';
import { literalPattern } from '../../system/patterns.ts';
import { isTestData } from '../plan/relevance.ts';

const STYLESHEET = /\.(p?css|s[ac]ss|less|styl)$/;
/** A compiler that is not written in the tests' language may read it. */
const COMPILED_STYLESHEET = /\.(s[ac]ss|less|styl)$/;
const TEMPLATE = /\.(html?|jinja2?|j2|mako|njk|hbs|handlebars|mustache|ejs|pug|liquid)$/;
const TOOL_SETTINGS = /^(package\.json|(vite|vitest|jest)\b.*)$/;

export interface AssetChange {
  suite: Pick<Suite, 'root' | 'hasUnseenSteps' | 'recorder'>;
  files: readonly ChangedFile[];
  view: ProjectView & { aliasesOf(path: string): string[] };
}

/** `ledger` is true of the tree before the change. A file that no test opened cannot change what any test does. */
export function loadsNone(ledger: Ledger, { suite, files, view }: AssetChange): boolean {
  // A file that comes or goes can change a folder's listing, which is not recorded.
  const isPlainEdit = ({ path, before, after }: ChangedFile): boolean =>
    isAsset(path) && before !== undefined && after !== undefined && view.aliasesOf(path).length === 0;
  if (!files.every(isPlainEdit) || !showsAllReads(ledger) || suite.hasUnseenSteps || suite.recorder?.missesReads)
    return false;
  const paths = view.files(view.top).map(({ path }) => path);
  const settings = paths.filter((path) => TOOL_SETTINGS.test(basename(path)));
  if (settings.some((path) => view.read(path)?.includes('globalSetup'))) return false;

  const loaded = new Set(ledger.marks.map((mark) => mark.slice(0, mark.lastIndexOf(' '))));
  const readers = [...new Set([...loaded, ...settings, ...paths.filter((path) => STYLESHEET.test(path))])];
  const readersOf = (asset: string): string[] => {
    const name = isAsset(asset) && namePattern(asset);
    return name ? readers.filter((path) => mayReadUnseen(path, asset) && name.test(view.read(path) ?? '')) : [];
  };
  const involved = reachable(
    files.map(({ path }) => path),
    readersOf,
  );
  return [...involved].every(
    (path) => marksOf(ledger, path).length === 0 && !settings.includes(path) && !isTestData(suite.root, path),
  );
}

function isAsset(path: string): boolean {
  return STYLESHEET.test(path) || TEMPLATE.test(path) || path.endsWith('.sql');
}

function showsAllReads({ isComplete, units }: Ledger): boolean {
  return (
    isComplete &&
    units.some(({ tests }) => tests.length > 0) &&
    units.every(
      ({ standing, hasFault, tests }) =>
        standing === 'current' &&
        !hasFault &&
        tests.every((test) => test.standing === 'current' && (!test.isOpaque || test.status === 'skipped')),
    )
  );
}

/** Python and its template engines open files in sight of the record. A bundler follows scripts and stylesheets outside it. */
function mayReadUnseen(reader: string, asset: string): boolean {
  return COMPILED_STYLESHEET.test(asset) || !(reader.endsWith('.py') || TEMPLATE.test(reader));
}

/** An import of a stylesheet may leave out its ending, a leading `_`, and the name of an index file. */
function namePattern(asset: string): RegExp {
  const [folder = '', file = ''] = asset.split(/[/\\]/).slice(-2);
  const stem = file.replace(/^_|\.\w+$/g, '');
  const short = literalPattern(stem === 'index' ? folder : stem);
  const imported = STYLESHEET.test(file) ? `|@(import|use|forward|require)\\b[^;]*\\b${short}\\b` : '';
  return new RegExp(literalPattern(file.replace(/^_/, '')) + imported);
}
