// Looks through the project's code, which is read only once a step has failed.

import type { Place, ProjectView } from '../../runners/runner.ts';
import { remembered } from '../../system/collections.ts';
import { once } from '../../system/once.ts';
import { literalPattern } from '../../system/patterns.ts';
import { MAX_SEARCHED_FILES } from '../plan/relevance.ts';
import { COMMENT } from './names.ts';

export interface Search {
  /** The workspace's root. */
  top: string;
  paths(): string[];
  read(path: string): string;
  /** Comments aside. */
  linesWith(pattern: RegExp): Place[];
}

export function searchIn(view: Pick<ProjectView, 'top' | 'files' | 'read'>, code: RegExp): Search {
  const paths = once(() => {
    const found = view.files(view.top).flatMap(({ path }) => (code.test(path) ? path : []));
    return found.length > MAX_SEARCHED_FILES ? [] : found;
  });
  const read = remembered((path) => view.read(path) ?? '');
  const linesWith = (pattern: RegExp): Place[] =>
    paths()
      .filter((file) => pattern.test(read(file)))
      .flatMap((file) =>
        read(file)
          .split('\n')
          .flatMap((text, index) => (pattern.test(text) && !COMMENT.test(text) ? { file, line: index + 1 } : [])),
      );
  return { top: view.top, paths, read, linesWith };
}

export function wordsPattern(words: readonly string[]): RegExp {
  return new RegExp(`(?<![\\w$])(${words.map(literalPattern).join('|')})(?![\\w$])`);
}

/** As a member, a key, a keyword argument or a part of a pattern, and not as a variable. */
export function fieldsPattern(names: readonly string[]): RegExp {
  const name = wordsPattern(names).source;
  return new RegExp(`(\\.|->|['":@])${name}|${name}(:|=(?!=))|\\{[\\w\\s,]*${name}[\\w\\s,]*\\}`);
}
