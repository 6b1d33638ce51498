// A changed file, as test code: its tests on both sides, and the lines that differ.

import { changedLines } from '../../edits/hunks.ts';
import { covers, type Span } from '../../languages/syntax-node.ts';
import type { ChangedFile, Outline, Outliner, SharedCode, WrittenTest } from '../../runners/runner.ts';
import { NO_OUTLINE } from '../../runners/shared/outlining.ts';

export interface TestBlock extends WrittenTest {
  text: string;
}

export interface SharedBlock extends SharedCode {
  text: string;
  /** Whether the other version lacks some of its code. */
  isChanged: boolean;
}

export interface Version {
  lines: string[];
  regions: Span[];
  tests: TestBlock[];
  shared: SharedBlock[];
  /** The lines that the other version lacks. */
  changed: number[];
}

/** A version, before it is compared with the other. */
type Reading = Omit<Outline, 'tests'> & Pick<Version, 'lines' | 'tests'>;

export interface Revision {
  path: string;
  before: Version;
  after: Version;
  /** Whether `before` had another path. */
  isMoved: boolean;
}

/** A blank line, a comment, or closing brackets. */
export const FILLER = /^\s*(#(?![[!])|\/\/(?![/!])|\/?\*|[)\]};,]*\s*$)/;

/** A deleted file and a new one that share a test are one file that moved. */
export function revise(files: readonly ChangedFile[], outlineOf: Outliner): Revision[] {
  const read = (path: string, source: string | undefined): Reading => {
    const lines = source?.split(/\r?\n/) ?? [];
    const outline = source === undefined ? NO_OUTLINE : outlineOf(path, source);
    return { ...outline, lines, tests: outline.tests.map((test) => ({ ...test, text: textOf(lines, test) })) };
  };
  const sides = files.map((file) => ({ file, old: read(file.path, file.before), next: read(file.path, file.after) }));
  const deleted = new Set(sides.filter(({ file, old }) => file.after === undefined && old.tests.length > 0));
  const origins = new Map(
    sides.flatMap((side) => {
      const isSource = ({ old }: typeof side): boolean =>
        old.tests.some((test) => side.next.tests.some(({ text }) => text === test.text));
      const origin = side.file.before === undefined ? [...deleted].find(isSource) : undefined;
      return origin && deleted.delete(origin) ? [[side, origin] as const] : [];
    }),
  );
  const moved = new Set(origins.values());
  return sides
    .filter((side) => !moved.has(side))
    .map((side) => {
      const origin = origins.get(side) ?? side;
      const { removed, added } = changedLines(origin.file.before ?? '', side.file.after ?? '');
      return {
        path: side.file.path,
        before: withChanges(origin.old, removed),
        after: withChanges(side.next, added),
        isMoved: origin !== side,
      };
    });
}

export function touchesTests({ before, after }: Revision): boolean {
  const changesRegion = ({ changed, regions }: Version): boolean => changed.some((line) => covers(regions, line));
  return after.regions.length > 0 && (changesRegion(before) || changesRegion(after));
}

export function isRewritten(test: TestBlock, { before }: Revision): boolean {
  return !before.tests.some(({ text }) => text === test.text);
}

function withChanges(reading: Reading, changed: number[]): Version {
  const code = changed.filter((line) => !FILLER.test(reading.lines[line - 1] ?? ''));
  const shared = reading.shared.map((block) => ({
    ...block,
    text: textOf(reading.lines, block),
    isChanged: code.some((line) => covers([block], line)),
  }));
  return { ...reading, shared, changed };
}

function textOf(lines: readonly string[], { from, to }: Span): string {
  return lines.slice(from - 1, to).join('\n');
}
