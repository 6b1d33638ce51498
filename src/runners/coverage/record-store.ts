// Keeps the record between runs, and brings it up to date with whatever has changed since.

import { readlinkSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { digest } from '../../system/digest.ts';
import { attempt, ifPresent } from '../../system/errors.ts';
import { readJson } from '../../system/json.ts';
import { installStamps } from '../python/environments.ts';
import { isPython } from '../python/graph.ts';
import { digestsOf, editedFunctions, type ModuleDigests } from '../python/module-digests.ts';
import type { Project } from '../python/project.ts';
import { type Changed, selectByImports } from '../python/selection.ts';
import type { Job, ProjectView, SourceFile } from '../runner.ts';
import { environmentDigest } from '../shared/environment-digest.ts';
import {
  afterEdit,
  BLANK_RECORD,
  type CoverageRecord,
  isEntered,
  markedModules,
  recordSchema,
  without,
} from './record.ts';

const digestsSchema = z.object({ frame: z.string(), bodies: z.array(z.tuple([z.string(), z.string()])) });

const storedSchema = z.object({
  /** A digest of the environment, and of every file that is not Python. */
  setting: z.string(),
  /** The Python files that the record is true of. */
  modules: z.array(z.object({ path: z.string(), stamp: z.string(), anatomy: digestsSchema.optional() })),
  record: recordSchema,
});
type Stored = z.infer<typeof storedSchema>;

export interface Reading {
  record: CoverageRecord;
  /** Whether each module that was edited inside its functions has a test that enters one of them. */
  isEditEntered: boolean;
}

const BLANK: Reading = { record: BLANK_RECORD, isEditEntered: true };

export class RecordStore {
  private readonly path: string;
  private readonly environment: string;
  private readonly modules: SourceFile[];
  private readonly stored?: Stored;
  private readonly openedVersions: Map<string, string>;

  constructor(
    private readonly project: Project,
    private readonly view: ProjectView,
    job: Job,
  ) {
    const { root, workspace, recipe } = project;
    const files = view.files(workspace.root);
    // What a link leads to is either a file of the tree or, like any other outside it, unknown.
    const others = files
      .filter((file) => !isPython(file))
      .map(({ path, stamp, isLink }) => `${path} ${isLink ? ifPresent(() => readlinkSync(path)) : stamp}`);
    this.path = join(job.cache, 'coverage.json');
    const installed = environmentDigest(job.env, [workspace.root, root].flatMap(installStamps));
    this.environment = digest([installed, recipe?.text, ...others].join('\n'));
    this.modules = files.filter(isPython);
    this.openedVersions = new Map(this.modules.map(({ path }) => [path, versionOf(path)]));
    const stored = readJson(storedSchema, this.path);
    this.stored = stored?.setting === this.environment ? stored : undefined;
  }

  /** What still holds of the record, on today's files. */
  read(): Reading {
    if (!this.stored) return BLANK;
    const earlier = new Map(this.stored.modules.map((module) => [module.path, module]));
    let { record } = this.stored;
    let isEditEntered = true;
    const untraced: Changed[] = [];
    for (const file of this.modules) {
      const { path } = file;
      const before = earlier.get(path);
      earlier.delete(path);
      if (before?.stamp === file.stamp) continue;
      const names = before?.anatomy && editedFunctions(before.anatomy, this.digestsOf(file));
      const narrowed = names && afterEdit(record, path, names);
      if (narrowed) isEditEntered &&= isEntered(record, path, names);
      else untraced.push({ path, isNew: !before });
      record = narrowed ?? record;
    }
    if (earlier.size > 0) return BLANK;
    const reached = untraced.length > 0 ? selectByImports(untraced, this.project, this.view) : undefined;
    if (reached?.kind === 'all') return BLANK;
    return { record: reached?.kind === 'units' ? without(record, reached.units) : record, isEditEntered };
  }

  /** `record` is true of the files as they were when this store was opened. */
  write(record: CoverageRecord): void {
    const marked = markedModules(record);
    const earlier = new Map(this.stored?.modules.map((module) => [module.path, module]));
    const modules = this.modules.map((file) => {
      const before = earlier.get(file.path);
      if (before?.stamp === file.stamp && before.anatomy) return before;
      const isNarrowable =
        marked.has(file.path) && !this.project.settings.isTestFile(file.path) && this.isAsOpened(file);
      return { path: file.path, stamp: file.stamp, anatomy: isNarrowable ? this.digestsOf(file) : undefined };
    });
    writeFileSync(this.path, JSON.stringify({ setting: this.environment, modules, record } satisfies Stored));
  }

  /** Someone may have saved it while the tests ran. */
  private isAsOpened({ path }: SourceFile): boolean {
    return versionOf(path) === this.openedVersions.get(path);
  }

  private digestsOf({ path }: SourceFile): ModuleDigests {
    return digestsOf(this.view.read(path) ?? '');
  }
}

/** Without the change time, which also moves when a run clears the access time to see what its tests read. */
function versionOf(path: string): string {
  const stats = attempt(() => statSync(path));
  return `${stats?.ino}:${stats?.size}:${stats?.mtimeMs.toFixed()}`;
}
