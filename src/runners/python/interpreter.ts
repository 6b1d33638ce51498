import { existsSync, realpathSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { isOnPath, modifiedAt, readText } from '../../system/files.ts';
import { ancestors } from '../../system/paths.ts';
import type { Environment } from '../../system/process.ts';
import type { Job, ProjectView } from '../runner.ts';
import { environmentsIn, POETRY_NOTE, USUAL_ENVIRONMENTS } from './environments.ts';
import { readPyproject } from './manifest.ts';
import type { Project } from './project.ts';

export interface Interpreter {
  file: string;
  /** What activating its environment sets. */
  env: Environment;
  /** The text of `.python-version`, by which a version manager picks what `file` starts. */
  version?: string;
}

const WINDOWS = process.platform === 'win32';
const SCRIPTS = WINDOWS ? 'Scripts' : 'bin';
const PYTHON = WINDOWS ? 'python.exe' : 'python';

/** The Python of the project's own environment, or what to do to get one. Nothing is created or installed. */
export async function findInterpreter(
  project: Project,
  view: ProjectView,
  job: Job,
): Promise<Interpreter | { advice: string }> {
  const { root, workspace, recipe } = project;
  const given = recipe?.program && resolve(root, recipe.program);
  const named = given && dirname(dirname(given));
  // A Python outside any environment, such as the system's.
  if (given && named && !isVenv(named) && /python[\d.]*$/.test(given) && existsSync(given))
    return { file: given, env: {} };
  const venv = named && isVenv(named) ? named : findVenv(root, view.top, job.env);
  if (venv) return activate(venv, job.env);
  if (existsSync(join(workspace.root, 'uv.lock'))) return { advice: 'the project has no environment yet: run uv sync' };
  if (usesPoetry(root, view) && isOnPath('poetry', job.env)) {
    const managed = await poetryEnvironment(root, job);
    if (managed && isVenv(managed)) return activate(managed, job.env);
    const usesPath = (await askPoetry(['config', 'virtualenvs.create'], root, job)) === 'false';
    if (!usesPath) return { advice: 'the project has no environment yet: run poetry install' };
  }
  const file = ['python3', 'python'].find((name) => isOnPath(name, job.env));
  return file
    ? { file, env: {}, version: view.read(join(root, '.python-version')) }
    : { advice: 'python3 not found: install Python, or create a .venv in the project' };
}

/** A guess that starts nothing, good enough to name the suite. The probe finds out for certain. */
export function seemsToHavePytest(root: string, view: ProjectView): boolean {
  const venv = findVenv(root, view.top, view.env);
  return isOnPath('pytest', venv ? { PATH: join(venv, SCRIPTS) } : view.env);
}

export function activation(root: string, { top, env }: ProjectView): Environment | undefined {
  const venv = findVenv(root, top, env);
  return venv ? activate(venv, env).env : undefined;
}

export function findVenv(root: string, top: string, env: Environment): string | undefined {
  const names = [env.UV_PROJECT_ENVIRONMENT, ...USUAL_ENVIRONMENTS].filter((name) => name !== undefined);
  const dirs = ancestors(root, top);
  const usual = dirs.flatMap((dir) => names.map((name) => resolve(dir, name)));
  const known = [...usual, ...(env.VIRTUAL_ENV ? [env.VIRTUAL_ENV] : [])].find(isVenv);
  if (known) return known;
  // Among several, one may be for the docs or for a tool.
  const others = dirs.flatMap(environmentsIn).filter(isVenv);
  return others.find((venv) => isOnPath('pytest', { PATH: join(venv, SCRIPTS) })) ?? others[0];
}

function isVenv(dir: string): boolean {
  return existsSync(join(dir, SCRIPTS, PYTHON));
}

function activate(venv: string, env: Environment): Interpreter {
  // By its real path, a borrowed environment keeps its bytecode in every copy of the project.
  const real = realpathSync(venv);
  const scripts = join(real, SCRIPTS);
  return { file: join(scripts, PYTHON), env: { VIRTUAL_ENV: real, PATH: `${scripts}${delimiter}${env.PATH ?? ''}` } };
}

function usesPoetry(root: string, view: ProjectView): boolean {
  return existsSync(join(root, 'poetry.lock')) || readPyproject(root, view).tool?.poetry !== undefined;
}

/** Poetry takes a second to answer, so the answer is kept until its folder of environments changes. */
async function poetryEnvironment(root: string, job: Job): Promise<string | undefined> {
  const note = join(job.cache, POETRY_NOTE);
  const known = readText(note);
  const watched = [dirname(known), join(dirname(known), 'envs.toml')];
  if (known && existsSync(known) && watched.every((path) => modifiedAt(path) < modifiedAt(note))) return known;
  const path = await askPoetry(['env', 'info', '--path'], root, job);
  if (path) writeFileSync(note, path);
  return path;
}

async function askPoetry(
  args: readonly string[],
  cwd: string,
  { env, launcher, signal }: Job,
): Promise<string | undefined> {
  const answer = await launcher.read({ file: 'poetry', args, cwd, env }, signal);
  return answer?.trim().split('\n').at(-1);
}
