import { join } from 'node:path';
import { readPackage } from '../runners/javascript/manifest.ts';
import type { ProjectView } from '../runners/runner.ts';
import { ancestors } from '../system/paths.ts';

/** The text of the first of these files that `dir` has. */
export function firstText(dir: string, view: ProjectView, names: readonly string[]): string | undefined {
  return names.map((name) => view.read(join(dir, name))).find((text) => text !== undefined);
}

export function hasFile(dir: string, view: ProjectView, names: readonly string[]): boolean {
  return firstText(dir, view, names) !== undefined;
}

/** Whether a TOML or INI file has this section, or one below it. */
export function hasSection(dir: string, view: ProjectView, file: string, section: string): boolean {
  const text = `\n${view.read(join(dir, file)) ?? ''}`;
  return [`\n[${section}]`, `\n[${section}.`, `\n[[${section}.`].some((heading) => text.includes(heading));
}

/** Whether the package in `dir`, or one above it, asks for this npm package. */
export function dependsOn(dir: string, view: ProjectView, name: string): boolean {
  return ancestors(dir, view.top).some((folder) => readPackage(folder, view.read)?.dependencies.includes(name));
}
