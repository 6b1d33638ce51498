import { join } from 'node:path';
import { ancestors, relativePosix } from '../../system/paths.ts';
import { testRecipe } from '../make/recipe.ts';
import { type Layout, outlineByIndent } from '../reporting/outline.ts';
import { reportingSuite } from '../reporting/suite.ts';
import type { Outline, ProjectView, Runner, Suite } from '../runner.ts';
import { NO_OUTLINE, outlineAsOneTest } from '../shared/outlining.ts';
import { ctest, TEST_SOURCE } from './ctest.ts';
import { cmake as ecosystem } from './ecosystem.ts';

const HAS_TESTS = /^[^#\n]*\b(enable_testing|add_test|include\s*\(\s*CTest)\b/im;
/** The macros of GoogleTest, Catch2 and doctest. */
const LAYOUT: Layout = {
  test: /^\s*(?:(?:TYPED_)?TEST(?:_[FP])?\s*\(\s*(\w+),\s*(\w+)|(?:TEST_CASE|SCENARIO)\w*\s*\(.*?"(.*?)")/,
  imports: /^\s*(#include|using )/,
  neutral: /^\s*(\/[/*]|\*|namespace\b|\})/,
};

export const cmake: Runner = {
  ...ecosystem,
  sources: ecosystem.code,
  language: {
    isCompiled: true,
    isDiagnostic: ({ message = '' }) =>
      /undeclared|not declared|undefined reference|no (member|matching)|arguments/.test(message),
  },
  detect,
};

function detect(dir: string, view: ProjectView): Suite[] {
  const listsOf = (folder: string): string | undefined => view.read(join(folder, 'CMakeLists.txt'));
  const root = listsOf(dir) && ancestors(dir, view.top).findLast((folder) => HAS_TESTS.test(listsOf(folder) ?? ''));
  // A recipe knows with which options the project is configured.
  if (!root || !/\bproject\s*\(/i.test(listsOf(root) ?? '') || testRecipe(root, view)) return [];
  const suite = reportingSuite('ctest', ctest(root, view), (path, source) =>
    TEST_SOURCE.test(relativePosix(root, path)) ? outline(path, source) : NO_OUTLINE,
  );
  return [suite];
}

/** A program with a `main` of its own is one test, which is mostly named as its file is. */
function outline(path: string, source: string): Outline {
  const cases = outlineByIndent(source, LAYOUT);
  if (cases.tests.length > 0 || !/\bmain\s*\(/.test(source)) return cases;
  return outlineAsOneTest(path, source);
}
