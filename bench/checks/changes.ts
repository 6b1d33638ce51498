// The changes that are sent: seeded type faults, harmless changes and real commits.

import type { Checkout, FileChange } from '../trial/checkout.ts';
import { changesOf } from '../trial/commits.ts';
import { maskedLines } from '../trial/mutations.ts';
import { shuffle } from '../trial/random.ts';
import { isSource } from '../trial/sources.ts';

export interface Case {
  name: string;
  /** The commit to which the changes are made. */
  base: string;
  changes: FileChange[];
}

const SEED = 1;
/** By a file's ending: each type, and the one that takes its place. */
const SWAPS: Record<string, Record<string, string>> = {
  ts: { string: 'number', number: 'string', boolean: 'string', unknown: 'number', never: 'string', true: 'null' },
  py: { str: 'int', int: 'str', bytes: 'int', bool: 'str', Any: 'int' },
  go: { string: 'int', int: 'string', uint64: 'string', bool: 'string', error: 'string', byte: 'string' },
  rs: { str: 'u8', String: 'u8', u64: 'bool', u32: 'bool', usize: 'bool', char: 'bool', bool: 'char' },
};
/** Not a call or a member, so that most are annotations, which no test runs. */
const WORD = /(?<![\w.])\w+(?![\w.(])/g;

/** One type on one line is replaced by another. */
export function typeFaults(checkout: Checkout, head: string): Case[] {
  checkout.moveTo(head);
  const faults = sourcesOf(checkout).flatMap((path) => {
    const source = checkout.read(path) ?? '';
    const swaps = new Map(Object.entries(SWAPS[endingOf(path)] ?? {}));
    const lines = source.split('\n');
    return maskedLines(path, source).flatMap((code, index) =>
      [...code.matchAll(WORD)].flatMap(({ 0: type, index: at }) => {
        const [other, line = ''] = [swaps.get(type), lines[index]];
        if (!other) return [];
        const content = lines.with(index, line.slice(0, at) + other + line.slice(at + type.length)).join('\n');
        return { name: `${path}:${index + 1} ${type} to ${other}`, base: head, changes: [{ path, content }] };
      }),
    );
  });
  return shuffle(faults, SEED, 'type faults');
}

/** Every line of a file moves down, or the file is renamed. Files that have old diagnostics come first. */
export function harmlessChanges(checkout: Checkout, head: string, withDiagnostics: readonly string[]): Case[] {
  checkout.moveTo(head);
  const code = checkout.list('ls-files', '-z').filter((path) => endingOf(path) in SWAPS);
  const noisy = code.filter((path) => withDiagnostics.some((name) => `/${path}`.endsWith(`/${name}`)));
  const paths = new Set([noisy, sourcesOf(checkout)].flatMap((some) => shuffle(some, SEED, 'harmless')));
  return [...paths].flatMap((path) => {
    const content = checkout.read(path) ?? '';
    const shifted = { name: `${path} moved down`, base: head, changes: [withComment(path, content, 'A note.')] };
    const renaming = [
      { path, content: null },
      { path: path.replace(/(_test|\.test)?\.\w+$/, '_moved$&'), content },
    ];
    // Nothing imports these by name.
    const mayMove = /\.go$|\.test\.ts$|(^|\/)test_\w+\.py$/.test(path);
    return mayMove ? [shifted, { name: `${path} renamed`, base: head, changes: renaming }] : shifted;
  });
}

/** Newest first: those that change source code. */
export function* realCommits(checkout: Checkout, head: string): Generator<Case> {
  for (const line of checkout.git(['rev-list', '--parents', '--no-merges', head]).trim().split('\n')) {
    const [id = '', base] = line.split(' ');
    const changes = base && changesOf(checkout, base, id);
    if (changes) yield { name: id.slice(0, 10), base, changes };
  }
}

export function withComment(path: string, source: string, text: string): FileChange {
  return { path, content: `${endingOf(path) === 'py' ? '#' : '//'} ${text}\n\n${source}` };
}

function sourcesOf(checkout: Checkout): string[] {
  return checkout.list('ls-files', '-z').filter((path) => isSource(path) && endingOf(path) in SWAPS);
}

function endingOf(path: string): string {
  return path.slice(path.lastIndexOf('.') + 1);
}
