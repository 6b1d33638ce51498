import { basename, join, resolve } from 'node:path';
import { isWithin } from '../../system/paths.ts';
import type { Report, ReportedTest } from '../shared/junit.ts';
import { watchReports, xmlFilesIn } from '../shared/report-files.ts';
import type { Module, Project } from './project.ts';
import { sourceOf } from './results.ts';

const DECLARED = /(?<=<reportsDirectory>)[^<]+/g;

/** Call it before a run. The function that it returns reads what Surefire has reported for `module` since. */
export function watchSurefire(project: Project, module: Module): () => Report {
  const folders = reportFolders(project, module);
  const read = watchReports(() =>
    folders.flatMap((dir) => xmlFilesIn(dir, 1)).filter((path) => basename(path).startsWith('TEST-')),
  );
  if (folders.length === 1) return read;
  // Modules may report to one folder.
  const isOwn = ({ group }: ReportedTest): boolean =>
    sourceOf({ ...project, modules: [module] }, group) !== undefined || sourceOf(project, group) === undefined;
  return () => {
    const report = read();
    return { ...report, cases: report.cases.filter(isOwn) };
  };
}

/** The usual folder, and those that the module or a parent may have set in its place. */
function reportFolders(project: Project, { dir }: Module): string[] {
  const { root, view, modules } = project;
  const poms = modules
    .filter((module) => isWithin(module.dir, dir) || module.dir === root)
    .map((module) => view.read(join(module.dir, 'pom.xml')) ?? '')
    .toReversed()
    .join('\n');
  const known: Record<string, string> = {
    basedir: dir,
    'project.basedir': dir,
    'project.build.directory': join(dir, 'target'),
    'maven.multiModuleProjectDirectory': root,
    'session.executionRootDirectory': root,
  };
  const property = (name: string): string | undefined => poms.split(`<${name}>`)[1]?.replace(/<.*/s, '');
  const expand = (text: string): string =>
    text.replace(/\$\{([^}]+)\}/g, (whole, name: string) => known[name] ?? property(name) ?? whole);
  // A property's value may name another.
  const declared = (poms.match(DECLARED) ?? []).map((text) => resolve(dir, expand(expand(text)).trim()));
  return [...new Set([join(dir, 'target', 'surefire-reports'), ...declared])];
}
