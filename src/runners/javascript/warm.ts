// The first run starts the project's own call, as a cold run does. The probe then keeps that tool for the next.

import { readdirSync, readlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { programName } from '../../commands/options.ts';
import { digest } from '../../system/digest.ts';
import { ifPresent } from '../../system/errors.ts';
import { statIfPresent } from '../../system/files.ts';
import { ancestors } from '../../system/paths.ts';
import type { Exit } from '../../system/process.ts';
import type { Job } from '../runner.ts';
import { environmentDigest } from '../shared/environment-digest.ts';
import { type RunWatch, runWarm, stopWarm } from '../shared/warm-process.ts';
import { testProgram, type WrittenPlan } from './launch.ts';
import type { Project } from './project.ts';
import { RUN_OVER } from './protocol.ts';
import { openGraph, reachableFrom } from './selection/graph.ts';
import { findConfigs } from './selection/setup.ts';
import { extendedTsconfigs } from './selection/tsconfig.ts';

/** Undefined when a cold run has to do: staying would not be sound, or the warm process crashed. */
export async function runWarmTool(
  project: Project,
  plan: WrittenPlan,
  job: Job,
  watch: RunWatch,
): Promise<Exit | undefined> {
  const { warmProcesses = new Map(), signal } = job;
  const key = `javascript ${project.root} ${digest(JSON.stringify(project.call))}`;
  const identity = identityOf(project, job);
  const request = identity && {
    key,
    identity,
    program: testProgram(project, job, plan),
    launcher: job.launcher,
    order: plan.path,
    endMark: RUN_OVER,
  };
  const run = request ? await runWarm(warmProcesses, request, watch) : undefined;
  // Each run of mocha has a process of its own, so its failure says nothing against the next.
  if (run?.stays && run.exit.ended === 'exited' && (run.exit.code === 0 || project.tool === 'mocha')) return run.exit;
  await stopWarm(warmProcesses, [key]);
  if (!run || run.stays) return undefined;
  // A first run that exits was a cold one.
  return (run.exit.ended === 'aborted' ? signal.aborted : run.isFirst) ? run.exit : undefined;
}

const SETTINGS_FILE = /^(\.env.*|\..*rc(\..*)?|package\.json|[jt]sconfig.*\.json|.*[.-]lock(\..*)?|.*\.config\..*)$/;
const INSTALL_RECORDS = [
  '.package-lock.json',
  '.modules.yaml',
  '.yarn-integrity',
  '.yarn-state.yml',
  'vitest',
  'jest',
  'mocha',
];

/** All that the tool reads once and then remembers: a warm one serves only while this stays the same. Undefined when there is no telling. */
function identityOf(project: Project, job: Job): string | undefined {
  if (!mayStay(project) || project.taskGraph) return undefined;
  const folders = ancestors(project.root, project.workspace.root.dir);
  // Listed from the disk, since git ignores `.env`.
  const nearby = folders.flatMap((dir) => readdirSync(dir).map((name) => join(dir, name)));
  const installs = folders.flatMap((dir) => INSTALL_RECORDS.map((name) => join(dir, 'node_modules', name)));
  const modules = project.tool === 'mocha' ? [] : whatModulesRestOn(project);
  return (
    modules &&
    JSON.stringify([environmentDigest(job.env), stampsOf([...nearby.filter(isSettings), ...installs]), modules])
  );
}

/** For a tool that keeps modules. The names of the files and the targets of links decide what an import means. */
function whatModulesRestOn(project: Project): string[] | undefined {
  const graph = openGraph(project);
  const loaded = [...reachableFrom(findConfigs(project, graph), graph)];
  if (loaded.some((path) => graph.moduleOf(path).opaque)) return undefined;
  const files = [...graph.files.keys()].sort();
  const stamps = stampsOf([
    ...loaded.filter((path) => graph.files.has(path)),
    ...extendedTsconfigs(files, project.view.read),
    ...files.filter(isSettings),
  ]);
  const links = [...graph.files.values()].flatMap(({ path, isLink }) =>
    isLink ? (ifPresent(() => readlinkSync(path)) ?? '') : [],
  );
  return [...stamps, ...files, ...links];
}

function isSettings(path: string): boolean {
  return SETTINGS_FILE.test(basename(path));
}

function stampsOf(paths: readonly string[]): string[] {
  return paths.map((path) => `${path} ${statIfPresent(path)?.ctimeMs}`);
}

/** A wrapper that reads files would do so only the first time. */
function mayStay({ tool, call }: Project): boolean {
  const program = call.argv.find((word) => word !== 'cross-env' && !word.includes('=')) ?? '';
  const isNode = programName(program) === 'node';
  const first = programName(
    isNode ? (call.argv.find((word, at) => at > 0 && word.includes('node_modules')) ?? '') : program,
  );
  return /^(vitest|jest|mocha)$/.test(tool) && /^(vitest|jest|mocha|cross-env|npm|pnpm|yarn|npx|bunx?)$/.test(first);
}
