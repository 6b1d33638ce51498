// A suite under an ordinary test tool may still be a browser suite.

import { dirname, parse } from 'node:path';
import type { ProjectView, SourceFile } from '../runner.ts';
import { readPackage } from './manifest.ts';
import { TEST_FILE } from './outline.ts';
import { scanFile } from './selection/scan.ts';

const DRIVER = /^(puppeteer(-core)?|playwright(-core)?|selenium-webdriver|webdriverio)$/;
const IN_TEST_FOLDER = /[/\\]_*(tests?|specs?)_*[/\\]/;

/** The library with which every test file of the package drives a browser, itself or through a helper in its folder. */
export function browserDriverOf(root: string, view: ProjectView): string | undefined {
  const driver = readPackage(root, view.read)?.dependencies.find((name) => DRIVER.test(name));
  if (!driver) return undefined;
  const files = view
    .files(root)
    .filter(({ path }) => IN_TEST_FOLDER.test(path.slice(root.length)) || TEST_FILE.test(path));
  const users = files.filter((file) => scanFile(file).specifiers.includes(driver));
  const imports = (test: SourceFile, { path }: SourceFile): boolean =>
    dirname(path) === dirname(test.path) &&
    scanFile(test).specifiers.some((name) => name.startsWith('./') && parse(name).name === parse(path).name);
  const tests = files.filter((file) => scanFile(file).holdsTests);
  const drives = (test: SourceFile): boolean => users.some((user) => user === test || imports(test, user));
  return tests.length > 0 && tests.every(drives) ? driver : undefined;
}
