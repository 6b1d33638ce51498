import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { readText } from '../../system/files.ts';
import { tryParseJson } from '../../system/json.ts';
import type { Job } from '../runner.ts';
import { coveredTargets } from './covered-targets.ts';
import { type Crate, flagOf, type Kind, type Target } from './crate.ts';
import type { Project } from './project.ts';

const targetSchema = z.object({
  kind: z.array(z.string()),
  name: z.string(),
  src_path: z.string(),
  test: z.boolean(),
  doctest: z.boolean(),
});
const packageSchema = z.object({
  id: z.string(),
  name: z.string(),
  version: z.string(),
  manifest_path: z.string(),
  features: z.record(z.string(), z.unknown()),
  targets: z.array(targetSchema),
  dependencies: z.array(
    z.object({
      name: z.string(),
      rename: z.string().nullish(),
      kind: z.string().nullish(),
      path: z.string().optional(),
    }),
  ),
});
const metadataSchema = z.object({
  packages: z.array(packageSchema),
  workspace_default_members: z.array(z.string()).optional(),
});
type Metadata = z.infer<typeof metadataSchema>;

const KINDS: readonly Kind[] = ['bin', 'test', 'bench', 'example'];

/** The workspace's crates, each with the targets that the project tests. Undefined if Cargo cannot read them. */
export async function readCrates(project: Project, job: Job): Promise<Crate[] | undefined> {
  const metadata = await readMetadata(project, job);
  const members = new Map(metadata?.packages.map(({ name, manifest_path }) => [name, dirname(manifest_path)]));
  return metadata?.packages.map((entry) => {
    const targets = entry.targets.flatMap((target) => targetsOf(entry.name, target));
    const crate: Crate = {
      name: entry.name,
      version: entry.version,
      dir: dirname(entry.manifest_path),
      isDefault: metadata.workspace_default_members?.includes(entry.id) ?? true,
      features: Object.keys(entry.features),
      dependencies: entry.dependencies.map(({ name, rename, kind, path }) => ({
        name: rename ?? name,
        // A `[patch]` can put a member in the place of a registry's crate.
        dir: path ?? members.get(name),
        forTests: kind === 'dev',
      })),
      targets,
      // `--doc` takes a library even if it has switched its doctests off.
      targetFlags: targets.flatMap((target) => (target.kind === 'lib' ? ['--lib', '--doc'] : flagOf(target))),
    };
    return { ...crate, targets: coveredTargets(project, crate) };
  });
}

/** Cargo's many kinds of library are one to us, and a build script is none. */
export function kindOf([kind]: readonly string[]): Kind | undefined {
  return kind === 'custom-build' ? undefined : (KINDS.find((known) => known === kind) ?? 'lib');
}

function targetsOf(crate: string, entry: z.infer<typeof targetSchema>): Target[] {
  const { name, src_path: source, test, doctest } = entry;
  const kind = kindOf(entry.kind);
  if (kind === undefined) return [];
  if (kind !== 'lib') return [{ unit: `${crate}:${kind}:${name}`, crate, kind, name, source, tested: test }];
  const lib: Target = { unit: `${crate}:lib`, crate, kind, name, source, tested: test };
  return doctest ? [lib, { ...lib, unit: `${crate}:doc`, kind: 'doc', tested: true }] : [lib];
}

/** Asks Cargo only when a manifest changed, or a source file came or went. */
async function readMetadata({ root, view, call, subcommand }: Project, job: Job): Promise<Metadata | undefined> {
  const hash = createHash('sha256').update(root);
  for (const { path } of view.files(root)) {
    if (path.endsWith('.rs')) hash.update(path);
    else if (path.endsWith('Cargo.toml')) hash.update(`${path}\0${view.read(path)}`);
  }
  const key = hash.digest('hex');
  const store = join(job.cache, 'metadata');
  const text = readText(store);
  const stored = text.startsWith(key) && tryParseJson(metadataSchema, text.slice(key.length));
  if (stored) return stored;

  const args = [...subcommand.filter((word) => word.startsWith('+')), 'metadata', '--no-deps', '--format-version=1'];
  const env = { ...job.env, ...call.env };
  const printed = await job.launcher.read({ file: call.argv[0] ?? 'cargo', args, cwd: root, env }, job.signal);
  const metadata = tryParseJson(metadataSchema, printed ?? '');
  if (metadata) writeFileSync(store, key + JSON.stringify(metadata));
  return metadata;
}
