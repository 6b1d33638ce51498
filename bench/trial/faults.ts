// Draws seeded faults, and spells each as an edit and as a shell command.

import { quoteWord } from '../../src/commands/syntax.ts';
import type { Checkout, FileChange } from './checkout.ts';
import { type FaultKind, type Mutation, mutationsOf } from './mutations.ts';
import { shuffle } from './random.ts';
import { isSource } from './sources.ts';

export interface Fault extends Mutation {
  index: number;
  via: 'edit' | 'shell';
  path: string;
  source: string;
}

/** Of odd length, so that every kind goes by edit and by shell in turn. Broken imports are the easiest to catch. */
const ROTATION: FaultKind[] = [
  'operator',
  'constant',
  'removed line',
  'broken import',
  'operator',
  'constant',
  'removed line',
];

/** A smaller `count` gives the first faults of a larger one. A kind that runs out loses its turns. */
export function drawFaults(checkout: Checkout, count: number, seed: number): Fault[] {
  const sites = checkout
    .list('ls-files', '-z')
    .filter(isSource)
    .flatMap((path) => {
      const source = checkout.read(path) ?? '';
      return mutationsOf(path, source).map((mutation) => ({ ...mutation, path, source }));
    });
  const left = shuffle(sites, seed, 'faults');
  const faults: Fault[] = [];
  for (let turn = 0; faults.length < count && left.length > 0; turn++) {
    const at = left.findIndex(({ kind }) => kind === ROTATION[turn % ROTATION.length]);
    const [site] = at < 0 ? [] : left.splice(at, 1);
    if (site) faults.push({ ...site, index: faults.length, via: faults.length % 2 === 0 ? 'edit' : 'shell' });
  }
  return faults;
}

export function asChange({ path, source, line, text }: Fault): FileChange {
  const lines = source.split('\n');
  return { path, content: lines.toSpliced(line - 1, 1, ...(text === null ? [] : [text])).join('\n') };
}

/** With as many lines around it as make the old text unique. */
export function asEdit({ path, source, line, text }: Fault): object {
  const lines = source.split(/(?<=\n)/);
  const old = lines[line - 1] ?? '';
  const put = text === null ? '' : text + (old.endsWith('\n') ? '\n' : '');
  for (let reach = 0; ; reach++) {
    const above = lines.slice(Math.max(0, line - 1 - reach), line - 1).join('');
    const below = lines.slice(line, line + reach).join('');
    const oldText = above + old + below;
    if (source.indexOf(oldText) === source.lastIndexOf(oldText)) return { path, oldText, newText: above + put + below };
  }
}

export function asCommand({ index, path, line, text }: Fault): string {
  if (index % 4 === 1) {
    const script = text === null ? `${line}d` : `${line}s/.*/${text.replace(/[\\/&]/g, '\\$&')}/`;
    return `sed -i ${quoteWord(script)} ${quoteWord(path)}`;
  }
  const script = text === null ? '$_ = ""' : `s/.*/${text.replace(/[\\/$@]/g, '\\$&')}/`;
  return `perl -pi -e ${quoteWord(`${script} if $. == ${line}`)} ${quoteWord(path)}`;
}
