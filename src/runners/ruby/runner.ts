import { join } from 'node:path';
import { isWithin } from '../../system/paths.ts';
import { type Layout, outlineByIndent } from '../reporting/outline.ts';
import { reportingSuite } from '../reporting/suite.ts';
import type { Outline, ProjectView, Runner, Suite } from '../runner.ts';
import { NO_OUTLINE } from '../shared/outlining.ts';
import { ownCall } from '../shared/own-call.ts';
import { ruby as ecosystem } from './ecosystem.ts';
import { isMinitestCall, MINITEST_FILE, minitest, minitestCall } from './minitest.ts';
import { isRspecCall, rspec, SPEC_FILE } from './rspec.ts';

const REQUIRES_MINITEST = /require ['"]minitest\/(\w+\/)?(autorun|spec)/;
const LAYOUT: Layout = {
  test: /^\s*(?:def (test_\w*)|(?:[xf]?it|specify|example|scenario|test|should)\b[ (]*(?:['"](.*?)['"](?:[,)]| do| \{|\s*$)|do\b|\{))/,
  imports: /^\s*require(_relative)?\b/,
  neutral: /^\s*(#|end\s*$|(class|module|(RSpec\.)?describe|context|feature)\b)/,
};

/** RSpec and minitest. */
export const ruby: Runner = {
  ...ecosystem,
  sources: ecosystem.code,
  language: {
    // A method of nil is a wrong value, not a wrong name.
    unresolved:
      /NameError|LoadError|NoMethodError(?!.*\bfor nil\b)|wrong number of arguments|(missing|unknown) keyword/,
  },
  isCalledBy: (argv) => isRspecCall(argv) || isMinitestCall(argv),
  detect,
};

function detect(root: string, view: ProjectView): Suite[] {
  const has = (name: string): boolean => view.read(join(root, name)) !== undefined;
  if (!ecosystem.manifests.some(has) && view.ownCall?.dir !== root) return [];
  const filesIn = (folder: string): string[] =>
    view.files(root).flatMap(({ path }) => (isWithin(join(root, folder), path) ? path : []));
  const bundled = (argv: [string, ...string[]]): [string, ...string[]] =>
    has('Gemfile') ? ['bundle', 'exec', ...argv] : argv;
  const [spec] = filesIn('spec').filter((path) => SPEC_FILE.test(path));
  const setup = [...filesIn('spec').filter((path) => /helper\.rb$/.test(path)), ...(spec ? [spec] : [])];
  const specsAreMinitest = setup.some((path) => REQUIRES_MINITEST.test(view.read(path) ?? ''));

  const specs = spec && !specsAreMinitest && ownCall(root, view, bundled(['rspec']), isRspecCall);
  const tests =
    (specsAreMinitest || filesIn('test').some((path) => MINITEST_FILE.test(path))) &&
    ownCall(root, view, bundled(minitestCall(root, view)), isMinitestCall);
  // One folder has one suite of a runner, and a project with both tools mostly keeps minitest from its generator.
  if (specs) return [reportingSuite('rspec', rspec(root, view, specs), outline)];
  return tests ? [reportingSuite('minitest', minitest(root, view, tests), outline)] : [];
}

function outline(path: string, source: string): Outline {
  return MINITEST_FILE.test(path) ? outlineByIndent(source, LAYOUT) : NO_OUTLINE;
}
