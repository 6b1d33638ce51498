// Where the lines of the old tree are in the new one.

import { diffArrays } from 'diff';
import type { ChangedFile } from '../../runners/runner.ts';

/** Past this, two versions count as wholly different. */
const DIFF_LIMIT_MS = 5000;
const RENAME_SIMILARITY = 0.5;

/** A line, named so that it is the same in both trees. */
export interface Position {
  /** Its file's path in the new tree. */
  file: string;
  /** Equal for a line that stayed, and for the old and new lines of one edited stretch. */
  anchor: string;
  /** Without its indentation. Absent in a file that did not change. */
  text?: string;
  isEdited: boolean;
}

interface Version {
  file: string;
  lines: Omit<Position, 'file'>[];
}

export class LineMap {
  /** Each renamed file's old path, with its new one. */
  readonly renames = new Map<string, string>();
  private readonly versions = { before: new Map<string, Version>(), after: new Map<string, Version>() };

  constructor(files: readonly ChangedFile[]) {
    const added = new Set(files.filter(({ before }) => before === undefined));
    for (const old of files.filter(({ before }) => before !== undefined)) {
      const successor = old.after === undefined ? (mostAlike(old, added) ?? old) : old;
      if (added.delete(successor)) this.renames.set(old.path, successor.path);
      this.align(old, successor);
    }
    for (const file of added) this.align(file, file);
  }

  locate(side: 'before' | 'after', file: string, line: number | undefined): Position {
    const version = this.versions[side].get(file);
    if (!version) return { file, anchor: String(line), isEdited: false };
    return {
      anchor: line === undefined ? '' : 'end',
      isEdited: true,
      ...version.lines[(line ?? 0) - 1],
      file: version.file,
    };
  }

  private align(old: ChangedFile, successor: ChangedFile): void {
    const [oldLines, newLines] = [linesOf(old.before), linesOf(successor.after)];
    const parts = diffArrays(oldLines, newLines, { timeout: DIFF_LIMIT_MS }) ?? [
      { value: oldLines, added: false, removed: true },
      { value: newLines, added: true, removed: false },
    ];
    const before: Version = { file: successor.path, lines: [] };
    const after: Version = { file: successor.path, lines: [] };
    let kept = 0;
    for (const { value, added, removed } of parts) {
      for (const text of value) {
        const isEdited = added || removed;
        const line = { anchor: isEdited ? `after ${kept}` : String(++kept), text, isEdited };
        if (!added) before.lines.push(line);
        if (!removed) after.lines.push(line);
      }
    }
    this.versions.before.set(old.path, before);
    this.versions.after.set(successor.path, after);
  }
}

function linesOf(text: string | undefined): string[] {
  return text?.split('\n').map((line) => line.trim()) ?? [];
}

function mostAlike(old: ChangedFile, candidates: Iterable<ChangedFile>): ChangedFile | undefined {
  const oldLines = new Set(linesOf(old.before).filter(Boolean));
  const scored = [...candidates].map((file) => {
    const lines = new Set(linesOf(file.after).filter(Boolean));
    const shared = [...lines].filter((line) => oldLines.has(line)).length;
    return { file, similarity: shared / Math.max(lines.size, oldLines.size, 1) };
  });
  const [best] = scored.sort((a, b) => b.similarity - a.similarity);
  return best && best.similarity >= RENAME_SIMILARITY ? best.file : undefined;
}
