// The parts of vitest that the probes touch. Its task tree is used because every major version has it.

export interface Task {
  id: string;
  type: 'suite' | 'test' | 'custom';
  name: string;
  mode: string;
  suite?: Task;
  file?: Task;
  tasks?: Task[];
  location?: { line: number };
  result?: { state: string; duration?: number; errors?: TaskError[] };
  /** These two are set on a file's task alone. */
  filepath?: string;
  projectName?: string;
}

export interface TaskError extends TransformError {
  message?: string;
  stacks?: { file: string; line: number }[];
  __vitest_rollup_error__?: TransformError;
  VITEST_TEST_PATH?: string;
}

interface TransformError {
  id?: string;
  loc?: { file?: string; line: number };
}

export interface Config {
  /** Absent before release 1. */
  pool?: string;
  bail?: number;
  isolate?: boolean;
  /** Up to vitest 3. */
  poolOptions?: Record<string, { isolate?: boolean; singleFork?: boolean; singleThread?: boolean }>;
  env?: Record<string, string | undefined>;
  setupFiles: string[];
  globalSetup: string[];
  includeTaskLocation?: boolean;
  snapshotOptions: { updateSnapshot: string };
  dangerouslyIgnoreUnhandledErrors?: boolean;
  browser?: { enabled: boolean };
  typecheck?: { enabled: boolean };
  /** Vitest 4 has it under `experimental`. */
  fsModuleCache?: boolean;
  experimental?: { fsModuleCache?: boolean };
  changed?: unknown;
  related?: unknown;
}

export interface Project {
  config: Config;
  vite?: Vite;
  /** What `vite` was called up to vitest 2. */
  server?: Vite;
  browser?: { vite?: Vite };
  /** Runs the global setup. */
  runner?: ModuleHolder;
  vitenode?: { fetchCaches?: Record<string, Map<string, unknown>> };
  globTestFiles(filters?: string[], ...rest: unknown[]): Promise<string[] | Record<string, string[]>>;
}

/** A worker's state, or a module runner. Vitest 4 replaced the first field with the second. */
export interface ModuleHolder {
  moduleCache?: Map<string, { code?: string; evaluated?: boolean }>;
  evaluatedModules?: { idToModuleMap: Map<string, { meta?: { code?: string } }> };
}

interface Vite extends Omit<Environment, 'plugins'> {
  config: { plugins: Environment['plugins']; configFileDependencies: string[]; server: { fs: { allow: string[] } } };
  environments?: Record<string, Environment>;
}

export interface Environment {
  plugins: { name: string; resolveId?: unknown; load?: unknown; transform?: unknown }[];
  pluginContainer: { transform(source: string, id: string, ...rest: unknown[]): Promise<unknown> };
  moduleGraph: { idToModuleMap: Map<string, unknown>; invalidateModule(module: unknown): void; invalidateAll(): void };
}

export type Vitest = (StartsRuns | StartsRunsUpTo2) & {
  version?: string;
  config: Config;
  projects: Project[];
  state: { idMap: Map<string, Task>; filesMap: Map<string, unknown> };
  cancelCurrentRun(reason: string): unknown;
  close(): Promise<void>;
  exit(): Promise<void>;
};

interface StartsRuns {
  clearSpecificationsCache(): void;
  getRelevantTestSpecifications(filters?: string[]): Promise<unknown[]>;
  runTestSpecifications(specifications: unknown[], allTestsRun: boolean): Promise<unknown>;
}

interface StartsRunsUpTo2 {
  globTestFiles(filters?: string[]): Promise<unknown[]>;
  runFiles(specifications: unknown[], allTestsRun: boolean): Promise<unknown>;
}

export function viteOf({ vite, server }: Project): Vite | undefined {
  return vite ?? server;
}

/** Vite 5 has none: its server holds what they would. */
export function environmentsOf(project: Project): Environment[] {
  const vite = viteOf(project);
  if (!vite) return [];
  if (vite.environments) return Object.values(vite.environments);
  return [{ plugins: vite.config.plugins, pluginContainer: vite.pluginContainer, moduleGraph: vite.moduleGraph }];
}

/** The file of a task, and the names that lead to it. One file may run in several projects. */
export function identify(task: Task): { file: string; names: string[] } {
  const { filepath = '', projectName } = task.file ?? task;
  const names = (step?: Task): string[] => (!step?.name || step.filepath ? [] : [...names(step.suite), step.name]);
  return { file: filepath, names: [...(projectName ? [`[${projectName}]`] : []), ...names(task)] };
}

/** The ids of the modules that were loaded. One that a factory mocks is listed with no code. */
export function modulesOf({ moduleCache, evaluatedModules }: ModuleHolder = {}): string[] {
  if (!evaluatedModules)
    return [...(moduleCache ?? [])].flatMap(([id, { code, evaluated }]) => (code !== undefined || evaluated ? id : []));
  return [...evaluatedModules.idToModuleMap].flatMap(([id, { meta }]) => (meta?.code === '' ? [] : id));
}

/** Whether tests run in plain Node, where a probe can write files. */
export function runsInNode({ pool = 'threads', browser }: Config): boolean {
  return !browser?.enabled && /^(vm)?(forks|threads)$/i.test(pool);
}
