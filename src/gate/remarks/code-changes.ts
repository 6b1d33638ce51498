// The part of a change that is the product's, and not its tests'.

import { alignLines, type Region } from '../../edits/alignment.ts';
import { splitLines, toLf } from '../../edits/lines.ts';
import { parse } from '../../languages/parsing.ts';
import { covers } from '../../languages/syntax-node.ts';
import type { ChangedFile, Outliner } from '../../runners/runner.ts';
import { isTestSupport } from '../plan/relevance.ts';

export interface CodeChange extends ChangedFile {
  /** The runs of lines that differ. A language may keep its tests in the same file, and those are left out. */
  hunks: Region[];
}

export function codeChangesOf(files: readonly ChangedFile[], root: string, outline: Outliner): CodeChange[] {
  return files.flatMap((file) => {
    const { path, before = '', after = '' } = file;
    if (isTestSupport(root, path)) return [];
    const [old, next] = [before, after].map((text) => splitLines(toLf(text)));
    const isCodeIn = (text: string, lines: readonly string[] = []): ((start: number, end: number) => boolean) => {
      const { regions } = outline(path, text);
      return (start, end) =>
        lines.slice(start, end).some((line, at) => line.trim() && !covers(regions, start + at + 1));
    };
    const [wasCode, isCode] = [isCodeIn(before, old), isCodeIn(after, next)];
    const hunks = alignLines(old ?? [], next ?? []).filter(
      ({ oldStart, oldEnd, newStart, newEnd }) => wasCode(oldStart, oldEnd) || isCode(newStart, newEnd),
    );
    return hunks.length > 0 && !isSameCode(path, before, after) ? { ...file, hunks } : [];
  });
}

/** The file's text with these hunks taken back. Nothing, if that leaves no file. */
export function textWithout({ before, after = '' }: ChangedFile, hunks: readonly Region[]): string | undefined {
  const [old, lines] = [splitLines(before ?? ''), splitLines(after)];
  for (const { oldStart, oldEnd, newStart, newEnd } of hunks.toReversed())
    lines.splice(newStart, newEnd - newStart, ...old.slice(oldStart, oldEnd));
  return before === undefined && lines.length === 0 ? undefined : lines.join('');
}

/** Whether two texts differ only in comments and layout. */
export function isSameCode(path: string, first: string, second: string): boolean {
  const wordsOf = (text: string): string =>
    parse(path, text)
      ?.top.all(({ type }) => !/comment$|string/.test(type))
      .filter(({ type }) => !type.endsWith('comment'))
      .map(({ type, parts, text }) =>
        parts.length === 0 || type.includes('string')
          ? text
          : `${type} ${parts.filter((part) => !part.type.endsWith('comment')).length}`,
      )
      .join('\0') ?? text;
  return wordsOf(first) === wordsOf(second);
}
