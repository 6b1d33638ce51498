// Test files under an ordinary test tool may still drive a browser.

import { dirname, join, parse } from 'node:path';
import { readText } from '../../system/files.ts';
import type { ProjectView, SourceFile, Suite } from '../runner.ts';
import { readPackage } from './manifest.ts';
import { TEST_FILE } from './outline.ts';
import { scanFile } from './selection/scan.ts';

const DRIVER = /^(puppeteer(-core)?|playwright(-core)?|selenium-webdriver|webdriverio)$/;
const STARTS_BROWSER = /\b(launch\w*|connect(OverCDP)?|Builder|remote)\(/;
const IN_TEST_FOLDER = /[/\\]_*(tests?|specs?|mocks)_*[/\\]/;

/** The suite of the package in `root`, made with a view that excludes its browser tests. */
export function withoutBrowserTests(root: string, view: ProjectView, suiteWith: (view: ProjectView) => Suite): Suite {
  const driver = readPackage(root, view.read)?.dependencies.find((name) => DRIVER.test(name));
  if (!driver || view.testCommands(root).length > 0) return suiteWith(view);
  const files = view
    .files(root)
    .filter(({ path }) => IN_TEST_FOLDER.test(path.slice(root.length)) || TEST_FILE.test(path));
  const tests = files.filter((file) => scanFile(file).holdsTests);
  const driving = new Set(drivingWith(driver, tests, files).map(({ path }) => path));
  if (driving.size === 0) return suiteWith(view);
  const suite = suiteWith({ ...view, excludes: (path) => driving.has(path) || view.excludes(path) });
  const areAll = driving.size === tests.length;
  // A tool that we do not know cannot leave out single files.
  return areAll || suite.outline ? { ...suite, browserTests: { driver, areAll } } : suiteWith(view);
}

/** The tests that start a browser, themselves or through a helper among `files`. */
function drivingWith(driver: string, tests: readonly SourceFile[], files: readonly SourceFile[]): SourceFile[] {
  const stemOf = (path: string): string => join(dirname(path), parse(path).name);
  const mock = new RegExp(`[mM]ock\\w*(\\.module)?\\(\\s*['"]${driver}['"]`);
  const isMocked = (file: SourceFile): boolean =>
    stemOf(file.path).endsWith(join('__mocks__', driver)) || mock.test(readText(file.path));
  // A mock in a file that holds no test may be for all of them.
  if (files.some((file) => !tests.includes(file) && isMocked(file))) return [];
  const starters = files.filter(
    (file) => scanFile(file).specifiers.includes(driver) && STARTS_BROWSER.test(readText(file.path)),
  );
  const stems = new Set(starters.map(({ path }) => stemOf(path)));
  return tests.filter((test) => {
    const imported = scanFile(test).specifiers.flatMap((name) =>
      name.startsWith('.') ? join(dirname(test.path), name) : [],
    );
    return [test.path, ...imported].some((path) => stems.has(stemOf(path))) && !isMocked(test);
  });
}
