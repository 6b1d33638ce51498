// The first run starts the project's own script, as a cold run does. The probe then keeps that vitest for the next.

import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ancestors } from '../../system/paths.ts';
import { type Exit, type Program, type Started, startProgram } from '../../system/process.ts';
import { TREE_MARK } from '../../system/process-tree.ts';
import type { Job, Resident } from '../runner.ts';
import { testProgram, type WrittenPlan } from './launch.ts';
import type { Project } from './project.ts';
import { RUN_OVER } from './protocol.ts';
import { readEvents } from './results/events.ts';
import { openGraph, reachableFrom } from './selection/graph.ts';
import { findSetup } from './selection/setup.ts';
import { defineScript } from './test-script.ts';

/** What vitest reads once, as it starts. */
interface Origin {
  settings: string;
  files: Set<string>;
}

const SETTINGS_FILE = /^(\.env.*|\..*rc(\..*)?|package\.json|[jt]sconfig.*\.json|.*[.-]lock(\..*)?|.*\.config\..*)$/;
const INSTALL_RECORDS = ['.package-lock.json', '.modules.yaml', '.yarn-integrity', '.yarn-state.yml', 'vitest'];
/** These differ between any two calls from one shell. */
const INCIDENTAL_VARIABLES = new Set(['_', 'PWD', 'OLDPWD', 'SHLVL', TREE_MARK]);
/** Vitest keeps a little of every run. */
const MAX_RUNS = 200;

/** Undefined when a cold run has to do: staying would not be sound, or the resident crashed. */
export async function runWarm(
  project: Project,
  plan: WrittenPlan,
  job: Job,
  onLine: (line: string) => void,
): Promise<Exit | undefined> {
  const key = `vitest ${project.root}`;
  const origin = isLoneVitest(project) ? originOf(project, job) : undefined;
  const known = job.residents?.get(key);
  const reused = origin && known instanceof WarmVitest && known.suits(origin) ? known : undefined;
  if (!reused) {
    job.residents?.delete(key);
    await known?.stop();
  }
  if (!origin || job.signal.aborted) return undefined;

  const resident = reused ?? new WarmVitest(testProgram(project, job, plan), origin);
  job.residents?.set(key, resident);
  const ending = await resident.run(plan, job.signal, onLine);
  if (ending.ended === 'waiting') {
    const isExplained = readEvents(plan.events).some(
      (event) => event.type === 'fault' || (event.type === 'test' && event.status === 'failed'),
    );
    if (ending.code === 0 || isExplained) return { ended: 'exited', code: 0 };
  }
  job.residents?.delete(key);
  await resident.stop();
  // A first run that exits was a cold one.
  return ending.ended === 'waiting' || (reused && ending.ended === 'exited') ? undefined : ending;
}

type Ending = Exit | { ended: 'waiting'; code: number };

class WarmVitest implements Resident {
  private readonly process: Started;
  private origin: Origin;
  private runs = 0;
  private onLine?: (line: string) => void;

  constructor(program: Program, origin: Origin) {
    this.origin = origin;
    this.process = startProgram(program, { onLine: (line) => this.onLine?.(line) });
  }

  /** Takes note of the files that there are now. Vite remembers what a name resolved to, even once that is gone. */
  suits(now: Origin): boolean {
    const { settings, files } = this.origin;
    this.origin = now;
    const isIdle = this.onLine === undefined;
    return (
      isIdle && this.runs < MAX_RUNS && settings === now.settings && [...files].every((file) => now.files.has(file))
    );
  }

  async run(plan: WrittenPlan, signal: AbortSignal, onLine: (line: string) => void): Promise<Ending> {
    const waiting = new Promise<Ending>((resolve) => {
      this.onLine = (line) =>
        line.startsWith(RUN_OVER)
          ? resolve({ ended: 'waiting', code: Number(line.slice(RUN_OVER.length)) })
          : onLine(line);
    });
    const abort = (): void => void this.stop();
    signal.addEventListener('abort', abort);
    if (this.runs++ > 0) this.process.send(`${plan.path}\n`);
    const ending = await Promise.race([waiting, this.process.exit]);
    signal.removeEventListener('abort', abort);
    this.onLine = undefined;
    return ending;
  }

  stop(): Promise<void> {
    return this.process.stop();
  }
}

/** Any other step, or a wrapper that reads files, would run only the first time. */
function isLoneVitest({ script }: Project): boolean {
  const [step, ...others] = script.steps.filter(({ kind }) => kind !== 'scripts');
  const isBare = ({ argv }: { argv: string[] }): boolean =>
    /^(vitest|npm|pnpm|yarn|npx)$/.test(argv.find((word) => word !== 'cross-env' && !word.includes('=')) ?? '');
  const hasShellSyntax = script.scripts.some(({ text }) => /[<>|&;$`*]/.test(text));
  return (
    step?.kind === 'tests' &&
    step.tool === 'vitest' &&
    others.length === 0 &&
    script.steps.every(isBare) &&
    !hasShellSyntax
  );
}

/** Undefined when the configuration may read any file. */
function originOf(project: Project, job: Job): Origin | undefined {
  const graph = openGraph(project);
  const loaded = [...reachableFrom(findSetup(project, graph).configs, graph)];
  if (loaded.some((path) => graph.moduleOf(path).opaque)) return undefined;
  const folders = ancestors(project.root, project.workspace.root.dir);
  // Listed from the disk as well, since git ignores `.env`.
  const nearby = [...graph.files.keys(), ...folders.flatMap((dir) => readdirSync(dir).map((name) => join(dir, name)))];
  const watched = [
    ...loaded,
    ...nearby.filter((path) => SETTINGS_FILE.test(basename(path))),
    ...folders.flatMap((dir) => INSTALL_RECORDS.map((name) => join(dir, 'node_modules', name))),
  ];
  const stamps = watched
    .filter((path) => existsSync(path))
    .map((path) => `${path} ${statSync(path, { bigint: true }).ctimeNs}`);
  const env = Object.entries(job.env).filter(([name]) => !INCIDENTAL_VARIABLES.has(name));
  return {
    settings: JSON.stringify([defineScript(project.script), env.sort(), stamps.sort()]),
    files: new Set(graph.files.keys()),
  };
}
