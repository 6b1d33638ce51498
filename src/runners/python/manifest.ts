import { join, resolve } from 'node:path';
import { parse } from 'smol-toml';
import { z } from 'zod';
import { attempt } from '../../system/errors.ts';
import { ancestors, relativePosix } from '../../system/paths.ts';
import type { ProjectView } from '../runner.ts';
import { python } from './ecosystem.ts';

const table = z.record(z.string(), z.unknown());
const globs = z.array(z.string()).default([]);
const entryPoints = z.record(z.string(), z.record(z.string(), z.string())).optional();
const renames = z.record(z.string(), z.string()).optional().catch(undefined);
const hatchBuild = z.object({ sources: renames });

const pyprojectSchema = z.object({
  project: z.object({ 'entry-points': entryPoints }).optional(),
  tool: z
    .object({
      pytest: z.looseObject({ ini_options: table.optional() }).optional(),
      uv: z.object({ workspace: z.object({ members: globs, exclude: globs }).optional() }).optional(),
      setuptools: z.object({ 'package-dir': renames }).optional(),
      hatch: z
        .object({
          build: hatchBuild.extend({ targets: z.object({ wheel: hatchBuild.optional() }).optional() }).optional(),
        })
        .optional(),
      poetry: z.object({ plugins: entryPoints }).optional(),
    })
    .optional(),
});

export type Pyproject = z.infer<typeof pyprojectSchema>;
export type Table = z.infer<typeof table>;

export const MANAGE = 'manage.py';
const TEST_FILE = /^(tests?\/(.*\/)?)?test[^/]*\.py$/;

/** `manage.py` aside, which libraries also keep among their tests. */
export function hasManifest(dir: string, view: ProjectView): boolean {
  return python.manifests.some((name) => name !== MANAGE && view.read(join(dir, name)) !== undefined);
}

/** An application that is never packaged may have no more than its requirements and its tests. */
export function isUnpackaged(dir: string, view: ProjectView): boolean {
  const isInProject = (folder: string): boolean =>
    hasManifest(folder, view) || view.read(join(folder, MANAGE)) !== undefined;
  return (
    !!python.signs?.some((name) => view.read(join(dir, name)) !== undefined) &&
    !ancestors(dir, view.top).some(isInProject) &&
    view.files(dir).some(({ path }) => TEST_FILE.test(relativePosix(dir, path)))
  );
}

/** Empty if the file is absent or broken. A broken one is pytest's to report. */
export function readPyproject(dir: string, view: ProjectView): Pyproject {
  return pyprojectSchema.safeParse(parseToml(view.read(join(dir, 'pyproject.toml')))).data ?? {};
}

/** The folders that a pyproject.toml names as dependencies. uv and Poetry both give them a `path`. */
export function foldersUsed(dir: string, text: string): string[] {
  const pathsIn = (value: unknown): string[] =>
    Object.entries(typeof value === 'object' && value ? value : {}).flatMap(([key, inner]) =>
      key === 'path' && typeof inner === 'string' ? resolve(dir, inner) : pathsIn(inner),
    );
  const { uv, poetry } = tomlTable(text, 'tool') ?? {};
  return pathsIn([uv, poetry]);
}

export function tomlTable(text: string | undefined, name: string): Table | undefined {
  return table.safeParse(parseToml(text)[name]).data;
}

export function iniSection(text: string | undefined, name: string): Table | undefined {
  const section = text?.split(/^(?=\[)/m).find((part) => part.startsWith(`[${name}]`));
  if (section === undefined) return undefined;
  const entries = section.replace(/^\s*[#;].*$/gm, '').matchAll(/^([\w-]+)[ \t]*[=:](.*(?:\s*\n[ \t].*)*)/gm);
  return Object.fromEntries([...entries].map(([, key, value = '']) => [key, value.trim().replace(/\s+/g, ' ')]));
}

function parseToml(text = ''): Table {
  return attempt(() => parse(text)) ?? {};
}
