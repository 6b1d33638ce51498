import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { namesOf } from '../../runners/list.ts';
import { digest } from '../../system/digest.ts';

const NEVER_SOURCE = new Set(['.git', '.hg', '.svn', '.jj', ...namesOf('generatedFolders')]);
const NOT_SOURCE_MARKERS = [...namesOf('generatedMarkers')];

/** The `.gitignore` rules in force in one folder. */
export class IgnoreRules {
  private constructor(
    /** Equal for equal rules. */
    readonly key: string,
    private readonly innermostFirst: readonly { dir: string; patterns: Ignore }[],
    private readonly exempt: ReadonlySet<string>,
    private readonly ignoresCase: boolean,
  ) {}

  /** No rules yet. The paths in `exempt` are never ignored. */
  static exempting(exempt: readonly string[], { ignoresCase = false } = {}): IgnoreRules {
    return new IgnoreRules(digest([ignoresCase, ...exempt].join('\0')), [], new Set(exempt), ignoresCase);
  }

  with(dir: string, text: string): IgnoreRules {
    if (text.trim() === '') return this;
    const patterns = ignore({ ignorecase: this.ignoresCase, allowRelativePaths: true }).add(text);
    const rules = [{ dir, patterns }, ...this.innermostFirst];
    return new IgnoreRules(digest(this.key + text), rules, this.exempt, this.ignoresCase);
  }

  /** What has `path` ignored, if anything: its name, or a marker file inside it. */
  reasonToIgnore(path: string, isFolder: boolean): 'name' | 'marker' | undefined {
    if (NEVER_SOURCE.has(basename(path))) return 'name';
    if (this.exempt.has(path)) return undefined;
    for (const { dir, patterns } of this.innermostFirst) {
      const { ignored, unignored } = patterns.test(path.slice(dir.length + 1) + (isFolder ? '/' : ''));
      if (ignored || unignored) return ignored ? 'name' : undefined;
    }
    return isFolder && NOT_SOURCE_MARKERS.some((name) => existsSync(join(path, name))) ? 'marker' : undefined;
  }
}
