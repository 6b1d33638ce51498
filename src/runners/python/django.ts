// Finds the script through which Django runs a project's tests.

import { basename, join, resolve } from 'node:path';
import { entriesOf } from '../../system/files.ts';
import type { ProjectView } from '../runner.ts';
import { MANAGE } from './manifest.ts';

const RUN_TESTS = /^run_?tests\.py$/;
const SCRIPTS = [[MANAGE, 'test'], ['runtests.py'], ['run_tests.py'], ['tests/runtests.py']];
/** Scripts of that name also call pytest, or a runner of their own. */
const USES_DJANGO = /\b(DiscoverRunner|get_runner|execute_from_command_line|call_command)\b/;
const NO_SITE = /^[._]|test|example|demo|sample|sandbox|docs?$/;

/** Whether these words, from the script's name on, run Django's tests. */
export function isDjangoCall([script = '', first]: readonly string[], dir: string, view: ProjectView): boolean {
  const name = basename(script);
  if (name === MANAGE) return first === 'test' && view.read(resolve(dir, script)) !== undefined;
  return RUN_TESTS.test(name) && USES_DJANGO.test(view.read(resolve(dir, script)) ?? '');
}

export function djangoCallIn(dir: string, view: ProjectView): string[] | undefined {
  return SCRIPTS.find((call) => isDjangoCall(call, dir, view));
}

export function isSite(dir: string, view: ProjectView): boolean {
  return (dir === view.top || !NO_SITE.test(basename(dir))) && view.read(join(dir, MANAGE)) !== undefined;
}

/** Many projects keep their site one folder below their manifest. */
export function sitesBelow(dir: string, view: ProjectView): string[] {
  return entriesOf(dir)
    .flatMap((entry) => (entry.isDirectory() ? join(dir, entry.name) : []))
    .filter((folder) => isSite(folder, view));
}
