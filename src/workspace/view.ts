import { dirname, join, relative } from 'node:path';
import ignore from 'ignore';
import type { ProjectView, SourceFile, TestCommand } from '../runners/runner.ts';
import { readIfPresent } from '../system/files.ts';
import { ancestors, isWithin, relativePosix } from '../system/paths.ts';
import type { Environment } from '../system/process.ts';
import { contentOf, type Entry } from './entry.ts';
import { locate } from './root.ts';
import { DEFAULT_SETTINGS, parseSettings, SETTINGS_FILE, type Settings, settingsOrDefaults } from './settings.ts';
import type { Blobs } from './state/blobs.ts';
import type { Store } from './state/store.ts';
import type { Workspace } from './workspace.ts';

interface Scoped {
  dir: string;
  settings: Settings;
  matches(key: 'ignore' | 'excludeTests', path: string): boolean;
}

/** A workspace as runners and settings see it: the disk, with some files read as they were before. */
export class WorkspaceView implements ProjectView {
  readonly top: string;
  /** Every path that was asked for. */
  readonly consulted = new Set<string>();
  readonly memory: Store;
  private links?: { link: string; target: string }[];
  private readonly scopes = new Map<string, Scoped>();

  constructor(
    readonly workspace: Workspace,
    readonly env: Environment,
    private readonly blobs: Blobs,
    readonly overlay: ReadonlyMap<string, Entry>,
  ) {
    this.top = workspace.root;
    this.memory = workspace.store.within('cache', 'commands');
  }

  read = (path: string): string | undefined => {
    this.consulted.add(path);
    const entry = this.overlay.get(path);
    const bytes = entry && entry.kind !== 'link' ? contentOf(this.blobs, entry) : readIfPresent(path);
    return bytes?.toString().replace(/^\ufeff/, '');
  };

  files = (dir: string): SourceFile[] => this.workspace.files(dir);

  /** The other paths that lead to this file, through a link to it or to a folder above it. */
  aliasesOf(path: string): string[] {
    this.links ??= this.files(this.top).flatMap((file) =>
      file.isLink ? { link: file.path, target: locate(file.path) } : [],
    );
    return this.links
      .filter(({ target }) => isWithin(target, path))
      .map(({ link, target }) => join(link, relative(target, path)));
  }

  testCommands = (dir: string): TestCommand[] => {
    const scope = this.scopeOf(dir);
    const given = (scope.dir === dir && scope.settings.testCommand) || [];
    return (typeof given === 'string' ? [{ command: given }] : given).map(({ command, paths }) => {
      const patterns = paths && ignore().add(paths);
      return { script: command, covers: (path) => patterns?.ignores(relativePosix(dir, path)) ?? true };
    });
  };

  excludes = (path: string): boolean => this.scopeOf(dirname(path)).matches('excludeTests', path);

  ignores(path: string): boolean {
    return this.scopeOf(dirname(path)).matches('ignore', path);
  }

  /** From the nearest keepgreen.json at or above `dir`. Throws `InvalidSettings`. */
  settings(dir: string): Settings {
    return this.scopeOf(dir).settings;
  }

  /** The folder of that keepgreen.json. */
  settingsFolder(dir: string): string {
    return this.scopeOf(dir).dir;
  }

  private scopeOf(dir: string): Scoped {
    const scope = this.scopes.get(dir) ?? this.findScope(dir);
    this.scopes.set(dir, scope);
    return scope;
  }

  private findScope(dir: string): Scoped {
    const text = this.read(join(dir, SETTINGS_FILE));
    const parent = isWithin(this.top, dir) ? ancestors(dir, this.top)[1] : undefined;
    if (text === undefined && parent) return this.scopeOf(parent);
    // A version that is no longer on disk cannot be fixed, so its mistakes must not keep the gate off.
    const parse = this.overlay.has(join(dir, SETTINGS_FILE)) ? settingsOrDefaults : parseSettings;
    const settings = text === undefined ? DEFAULT_SETTINGS : parse(text);
    const matchers = { ignore: ignore().add(settings.ignore), excludeTests: ignore().add(settings.excludeTests) };
    return {
      dir,
      settings,
      matches: (key, path) =>
        settings[key].length > 0 && isWithin(dir, path) && matchers[key].ignores(relativePosix(dir, path)),
    };
  }
}
