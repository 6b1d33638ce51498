// Browser suites, end-to-end suites and those of examples and documentation sites run only if a `testCommand` names them.

import { basename, dirname, join } from 'node:path';
import type { LeftOut } from '../../model/findings.ts';
import type { Found } from '../../runners/detection.ts';
import { readPackage } from '../../runners/javascript/manifest.ts';
import type { ProjectView } from '../../runners/runner.ts';
import { browserToolsIn } from '../../runners/shared/browsers.ts';
import { ancestors, relativePosix } from '../../system/paths.ts';

const EXAMPLE_FOLDER = /(^|\/)_*(examples?|samples)(\/|$)/;
const END_TO_END_FOLDER = /(^|[/_-])(e2e|end-to-end)([_-]tests?)?(\/|$)/;
const DOCS_FOLDER = /^(docs?|documentation)$/;
/** An app may have such a name too, so it takes a generator to make one a documentation site. */
const SITE_FOLDER = /(^|[_-])(docs?|documentation|website|site|www)($|[_-])/;
const SITE_GENERATOR =
  /^(@docusaurus\/core|vitepress|vuepress|nextra|@astrojs\/starlight|fumadocs-core|docsify-cli|mintlify|@?rspress(\/core)?)$/;
const SITE_SETTINGS = ['mkdocs.yml', 'book.toml'];

/** The suites that may start, and what is left out: whole suites, and steps of the others. */
export function sortOut<T extends Found>(
  suites: readonly T[],
  view: ProjectView,
): { started: T[]; leftOut: LeftOut[] } {
  const started: T[] = [];
  const leftOut: LeftOut[] = [];
  for (const found of suites) {
    const { root, skippedTools = [], browserTests } = found.suite;
    const whole = whyLeftOut(found, view);
    const what =
      whole ?? [...skippedTools, ...(browserTests ? [`tests that use ${browserTests.driver}`] : [])].join(', ');
    if (!whole) started.push(found);
    if (what) leftOut.push({ root, what });
  }
  return { started, leftOut };
}

/** By its path from the workspace's root. */
export function isEndToEndFile(name: string): boolean {
  return END_TO_END_FOLDER.test(name) || /(^|\/)(cypress|playwright)\/|\.(cy|e2e)\.\w+$/.test(name);
}

export function whyFolderIsLeftOut(dir: string, view: ProjectView): string | undefined {
  return sampleAt(dir, view) ?? (END_TO_END_FOLDER.test(relativePosix(view.top, dir)) ? 'end-to-end' : undefined);
}

/** Whether `dir` lies in an example or a documentation site that no `testCommand` names. */
export function isLeftOutSample(dir: string, view: ProjectView): boolean {
  return sampleAt(dir, view) !== undefined && view.testCommands(dir).length === 0;
}

function sampleAt(dir: string, view: ProjectView): string | undefined {
  if (EXAMPLE_FOLDER.test(relativePosix(view.top, dir))) return 'an example';
  const below = ancestors(dir, view.top).filter((folder) => folder !== view.top);
  return below.some((folder) => isDocumentation(folder, view)) ? 'a documentation site' : undefined;
}

function isDocumentation(dir: string, view: ProjectView): boolean {
  if (dirname(dir) === view.top && DOCS_FOLDER.test(basename(dir))) return true;
  return (
    SITE_FOLDER.test(basename(dir)) &&
    (!!readPackage(dir, view.read)?.dependencies.some((name) => SITE_GENERATOR.test(name)) ||
      SITE_SETTINGS.some((name) => view.read(join(dir, name)) !== undefined))
  );
}

function whyLeftOut({ dir, suite }: Found, view: ProjectView): string | undefined {
  if (view.testCommands(dir).length > 0) return undefined;
  const tools = suite.skippedTools ? [] : browserToolsIn(suite.definition);
  const driver = suite.browserTests?.areAll && suite.browserTests.driver;
  return tools.join(', ') || driver || whyFolderIsLeftOut(suite.root, view);
}
