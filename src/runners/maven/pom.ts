// Reads a pom.xml, and what it inherits from parents in the repository.

import { join, resolve } from 'node:path';
import { XMLParser } from 'fast-xml-parser';
import { z } from 'zod';
import { reachable } from '../../system/collections.ts';
import { attempt } from '../../system/errors.ts';
import type { ProjectView } from '../runner.ts';
import type { Formatter } from './formatters.ts';

const LISTED = new Set(['module', 'subproject', 'plugin', 'execution', 'goal', 'profile']);

const optionalText = z.string().optional().catch(undefined);
const executionSchema = z.object({
  id: z.string().catch('default'),
  phase: optionalText,
  goals: z.object({ goal: z.array(z.string()) }).catch({ goal: [] }),
});
const pluginSchema = z.object({
  artifactId: z.string().catch(''),
  executions: z.object({ execution: z.array(executionSchema) }).catch({ execution: [] }),
});
const pluginsSchema = z.object({ plugin: z.array(pluginSchema) }).catch({ plugin: [] });
const buildSchema = z
  .object({
    plugins: pluginsSchema,
    pluginManagement: z.object({ plugins: pluginsSchema }).optional().catch(undefined),
  })
  .optional()
  .catch(undefined);
const profileSchema = z.object({
  activation: z.object({ activeByDefault: optionalText, jdk: optionalText }).catch({}),
  build: buildSchema,
});
const pomSchema = z.object({
  modelVersion: optionalText,
  artifactId: z.string().catch(''),
  packaging: optionalText,
  /** Maven 4 lets it be empty. */
  parent: z.object({ artifactId: optionalText, relativePath: optionalText }).optional().catch({}),
  modules: z
    .object({ module: z.array(z.string()) })
    .optional()
    .catch({ module: [] }),
  /** Maven 4's name for them. */
  subprojects: z
    .object({ subproject: z.array(z.string()) })
    .optional()
    .catch({ subproject: [] }),
  build: buildSchema,
  profiles: z.object({ profile: z.array(profileSchema) }).catch({ profile: [] }),
});
export type Pom = z.infer<typeof pomSchema>;

/** Nothing for a broken one, of which Maven will name the error. */
export function readPom(dir: string, view: ProjectView): Pom | undefined {
  const text = view.read(join(dir, 'pom.xml'));
  if (text === undefined) return undefined;
  const parser = new XMLParser({ parseTagValue: false, isArray: (name) => LISTED.has(name) });
  return attempt(() => z.object({ project: pomSchema }).parse(parser.parse(text)).project);
}

/** The folder that a `<module>` or a `<relativePath>` names. */
export function folderOf(dir: string, path: string): string {
  return resolve(dir, path.replace(/pom\.xml$/, ''));
}

/** The formatter's checks that the build of `dir` runs, as `prefix:goal@execution`. An execution has settings of its own. */
export function boundGoals({ maven }: Formatter, dir: string, view: ProjectView): string[] {
  const builds = lineageOf(dir, view).flatMap(({ build, profiles }) => [
    build,
    ...profiles.profile
      .filter(({ activation }) => activation.activeByDefault === 'true' || activation.jdk)
      .map((profile) => profile.build),
  ]);
  const isIt = ({ artifactId }: { artifactId: string }): boolean => artifactId === maven.artifact;
  const used = builds.flatMap((build) => build?.plugins.plugin.filter(isIt) ?? []);
  const managed = builds.flatMap((build) => build?.pluginManagement?.plugins.plugin.filter(isIt) ?? []);
  const executions = (used.length > 0 ? [...used, ...managed] : []).flatMap(({ executions }) => executions.execution);
  const unbound = executions.filter(({ phase }) => phase === 'none').map(({ id }) => id);
  const goals = executions
    .filter(({ id, goals }) => goals.goal.includes(maven.checks) && !unbound.includes(id))
    .map(({ id }) => `${maven.prefix}:${maven.checks}@${id}`);
  return [...new Set(goals)];
}

function lineageOf(dir: string, view: ProjectView): Pom[] {
  const parentOf = (child: string): string[] => {
    const parent = readPom(child, view)?.parent;
    const folder = parent && parent.relativePath !== '' && folderOf(child, parent.relativePath ?? '..');
    return folder && (!parent.artifactId || parent.artifactId === readPom(folder, view)?.artifactId) ? [folder] : [];
  };
  return [...reachable([dir], parentOf)].flatMap((folder) => readPom(folder, view) ?? []);
}
