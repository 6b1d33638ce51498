import { join, resolve } from 'node:path';
import { parse } from 'smol-toml';
import { z } from 'zod';
import type { SimpleCommand } from '../../commands/syntax.ts';
import { attempt } from '../../system/errors.ts';
import { isOnPath } from '../../system/files.ts';
import { ancestors, isWithin } from '../../system/paths.ts';
import type { ProjectView } from '../runner.ts';
import { callOf, ownCall } from '../shared/own-call.ts';
import { type Arguments, parseArguments } from './arguments.ts';

/** A crate or a workspace, and how it is tested. */
export interface Project extends Arguments {
  root: string;
  view: ProjectView;
  call: SimpleCommand;
}

const paths = z.array(z.string()).optional();
const manifestSchema = z.object({
  package: z.object({ workspace: z.string().optional() }).optional(),
  workspace: z.object({ members: paths, exclude: paths, 'default-members': paths }).optional(),
});
type Manifest = z.infer<typeof manifestSchema>;

export function findProject(dir: string, view: ProjectView): Project | undefined {
  const manifest = readManifest(dir, view);
  if (!manifest) return undefined;
  const declared = manifest.package?.workspace;
  const candidates = declared === undefined ? ancestors(dir, view.top) : [resolve(dir, declared)];
  const root = candidates.find((folder) => isWithin(view.top, folder) && holds(folder, dir, view)) ?? dir;
  const workspace = readManifest(root, view)?.workspace;
  // A workspace that names its default members leaves the others out on purpose.
  const scope = workspace && !workspace['default-members'] ? ['--workspace'] : [];
  const call = ownCall(
    root,
    view,
    ['cargo', ...(prefersNextest(root, view) ? ['nextest', 'run'] : ['test']), ...scope],
    isCargoCall,
  );
  const parsed = call && parseArguments(call.argv.slice(1));
  return call && parsed && { root, view, call, ...parsed };
}

export function isCargoCall(argv: readonly string[]): boolean {
  return callOf('cargo')(argv) || (callOf('cargo', 'nextest')(argv) && argv[argv.indexOf('nextest') + 1] === 'run');
}

function prefersNextest(root: string, view: ProjectView): boolean {
  return view.read(join(root, '.config', 'nextest.toml')) !== undefined && isOnPath('cargo-nextest', view.env);
}

/** What the `path` keys of the manifest in `dir` name: dependencies, patches and targets. */
export function foldersUsed(dir: string, manifest: string): string[] {
  return [...manifest.matchAll(/^[^#\n]*\bpath\s*=\s*["']([^"']+)/gm)].map(([, path = '']) => resolve(dir, path));
}

/** Whether `root` is a workspace that takes in the crate in `dir`. */
function holds(root: string, dir: string, view: ProjectView): boolean {
  const workspace = readManifest(root, view)?.workspace;
  const names = (list: string[] = []): boolean => list.some((path) => isWithin(resolve(root, path), dir));
  return workspace !== undefined && (!names(workspace.exclude) || names(workspace.members));
}

function readManifest(dir: string, view: ProjectView): Manifest | undefined {
  const text = view.read(join(dir, 'Cargo.toml'));
  if (text === undefined) return undefined;
  // An edit that breaks a manifest must be judged by the same suite as before. Cargo will name the error.
  return attempt(() => manifestSchema.parse(parse(text))) ?? (/^\[workspace/m.test(text) ? { workspace: {} } : {});
}
