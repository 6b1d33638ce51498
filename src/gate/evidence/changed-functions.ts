import { isFunction, nameOfFunction } from '../../languages/functions.ts';
import { parse } from '../../languages/parsing.ts';
import type { SyntaxNode } from '../../languages/syntax-node.ts';
import type { ChangedFile, NamedFunction } from '../../runners/runner.ts';
import { indexBy } from '../../system/collections.ts';

/** The functions that are there before and after, with another text. A new namesake could be taken for the old one. */
export function changedFunctions(files: readonly ChangedFile[]): NamedFunction[] {
  return files.flatMap(({ path, before = '', after = '' }) => {
    const old = functionsIn(path, before);
    return [...functionsIn(path, after)]
      .filter(([name, nodes]) => {
        const texts = old.get(name)?.map(ownText) ?? [];
        return texts.length === nodes.length && nodes.some((node, index) => ownText(node) !== texts[index]);
      })
      .map(([name]) => ({ path, name }));
  });
}

function functionsIn(path: string, text: string): Map<string, SyntaxNode[]> {
  return indexBy(parse(path, text)?.top.all().filter(isNamed) ?? [], (node) => [nameOfFunction(node) ?? '']);
}

/** Less the named functions in it, which count for themselves. */
function ownText(node: SyntaxNode): string {
  return node.textWithout(isNamed);
}

function isNamed(node: SyntaxNode): boolean {
  return isFunction(node) && !!nameOfFunction(node);
}
