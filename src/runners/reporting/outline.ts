// For languages of which we have no parser: a test ends at the next line that is indented no deeper than its first.

import { covers } from '../../languages/syntax-node.ts';
import type { Outline, SharedCode, WrittenTest } from '../runner.ts';
import { NO_OUTLINE } from '../shared/outlining.ts';

export interface Layout {
  /** Matches the first line of a test. Its groups, joined by dots, are the name. */
  test: RegExp;
  imports: RegExp;
  /** Matches the lines that do nothing to a test: comments, and those that open or close a group. */
  neutral: RegExp;
}

/** A bracket on a line of its own, or the end of a long list of parameters. */
const CONTINUES = /^\s*([{)]|$)/;
const CLOSES = /^\s*(end\b|\})/;

export function outlineByIndent(source: string, { test, imports, neutral }: Layout): Outline {
  const lines = source.trimEnd().split('\n');
  const tests = lines.flatMap((text, index): WrittenTest[] => {
    const name = test.exec(text)?.slice(1).filter(Boolean).join('.');
    return name === undefined ? [] : [{ name, from: index + 1, to: lastLineOf(lines, index) }];
  });
  const scope = { from: 1, to: lines.length };
  const shared = lines.flatMap((text, index): SharedCode[] => {
    const line = index + 1;
    if (!text.trim() || neutral.test(text) || covers(tests, line)) return [];
    return [{ from: line, to: line, names: [], isImport: imports.test(text), scope }];
  });
  return tests.length > 0 ? { tests, shared, regions: [scope] } : NO_OUTLINE;
}

function lastLineOf(lines: readonly string[], start: number): number {
  const depthOf = (text = ''): number => text.search(/\S/);
  const depth = depthOf(lines[start]);
  const next = lines.findIndex((text, index) => index > start && depthOf(text) <= depth && !CONTINUES.test(text));
  if (next < 0) return lines.length;
  return depthOf(lines[next]) === depth && CLOSES.test(lines[next] ?? '') ? next + 1 : next;
}
