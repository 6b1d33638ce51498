// The code of a test file that is not in any test: tables of cases, fixtures, hooks and imports.

import { covers } from '../../languages/syntax-node.ts';
import type { Revision, SharedBlock, TestBlock } from './revision.ts';

/** Whether the change rewrote shared code that `test` uses. Code that it only added beside the test, or removed, is not that. */
export function rewritesWhatItUses(test: TestBlock, { before, after }: Revision, importsCount: boolean): boolean {
  const isHook = ({ names, isImport, scope }: SharedBlock): boolean =>
    names.length === 0 && !isImport && covers([scope], test.from);
  const used = new Set(after.shared.filter(isHook));
  const words = wordsOf([test, ...used].map(({ text }) => text).join(' '));
  // A set visits what is added while it is walked, so this follows helpers that use helpers.
  for (const word of words) {
    for (const block of after.shared.filter(({ names }) => names.includes(word))) {
      used.add(block);
      for (const inner of wordsOf(block.text)) words.add(inner);
    }
  }
  const bindsUsedName = ({ text }: SharedBlock): boolean =>
    [...wordsOf(text.replace(/^\s*from \S+|['"].*?['"]/g, ''))].some(
      (word) => words.has(word) && !/^(import|const|from|use|require)$/.test(word),
    );
  const shrunk = new Set(before.shared.filter(({ isChanged }) => isChanged).flatMap(({ names }) => names));
  return (
    [...used].some(({ isChanged, names }) => isChanged || names.some((name) => shrunk.has(name))) ||
    (importsCount && after.shared.some((block) => block.isImport && block.isChanged && bindsUsedName(block)))
  );
}

export function wordsOf(text: string): Set<string> {
  return new Set(text.match(/\w+/g));
}
