// Test files under an ordinary test tool may still drive a browser.

import { dirname, join, parse } from 'node:path';
import { readText } from '../../system/files.ts';
import type { ProjectView, SourceFile, Suite } from '../runner.ts';
import { readPackage } from './manifest.ts';
import { TEST_FILE } from './outline.ts';
import { scanFile } from './selection/scan.ts';

const DRIVER = /^(puppeteer(-core)?|playwright(-core)?|selenium-webdriver|webdriverio)$/;
const IN_TEST_FOLDER = /[/\\]_*(tests?|specs?)_*[/\\]/;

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
  return { ...suite, browserTests: { driver, areAll: driving.size === tests.length } };
}

/** The tests that import the driver, themselves or through a helper among `files`, and do not mock it. */
function drivingWith(driver: string, tests: readonly SourceFile[], files: readonly SourceFile[]): SourceFile[] {
  const stemOf = (path: string): string => join(dirname(path), parse(path).name);
  const users = new Set(files.flatMap((file) => (scanFile(file).specifiers.includes(driver) ? stemOf(file.path) : [])));
  const mock = new RegExp(`[mM]ock\\w*(\\.module)?\\(\\s*['"]${driver}['"]`);
  return tests.filter((test) => {
    const imported = scanFile(test).specifiers.flatMap((name) =>
      name.startsWith('.') ? join(dirname(test.path), name) : [],
    );
    return [test.path, ...imported].some((path) => users.has(stemOf(path))) && !mock.test(readText(test.path));
  });
}
