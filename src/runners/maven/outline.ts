import { parse } from '../../languages/parsing.ts';
import type { SyntaxNode } from '../../languages/syntax-node.ts';
import type { Outline } from '../runner.ts';
import { NO_OUTLINE, outlineOf, type Role, rememberOutlines } from '../shared/outlining.ts';

const TEST = /@(?:[\w.]+\.)?(?:Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate)\b/;
const HOOK = /@(?:[\w.]+\.)?(?:Before|After|Rule|ClassRule|RegisterExtension)/;
const KOTLIN_TEST = new RegExp(String.raw`${TEST.source}[^{]*?\bfun\s+(?:\x60([^\x60]+)|(\w+))`, 'g');

export const outline = rememberOutlines(parseOutline);

function parseOutline(path: string, source: string): Outline {
  if (path.endsWith('.kt')) return outlineKotlin(source);
  const syntax = path.endsWith('.java') && TEST.test(source) && parse(path, source);
  if (!syntax) return NO_OUTLINE;
  const found = outlineOf(syntax.top.children, syntax.whole, roleOf);
  return found.tests.length > 0 ? { ...found, regions: [syntax.whole] } : NO_OUTLINE;
}

function roleOf(node: SyntaxNode): Role {
  const { type, children } = node;
  if (type === 'package_declaration' || type === 'import_declaration') return { kind: 'import' };
  const declarators = [node, ...children.filter(({ role }) => role === 'declarator')];
  const names = declarators.flatMap((one) => one.field('name')?.text ?? []);
  const modifiers = children.find((child) => child.type === 'modifiers')?.text ?? '';
  if (type === 'method_declaration' && names[0] && TEST.test(modifiers)) return { kind: 'test', name: names[0] };
  if (type === 'class_declaration') return { kind: 'group', names, members: node.field('body')?.children ?? [] };
  return { kind: 'shared', names: HOOK.test(modifiers) ? [] : names };
}

/** There is no parser for Kotlin, so a test is taken to last until the next one. */
function outlineKotlin(source: string): Outline {
  const lineAt = (offset: number): number => source.slice(0, offset).split('\n').length;
  const last = lineAt(source.trimEnd().length);
  const starts = [...source.matchAll(KOTLIN_TEST)].map((match) => ({
    name: match[1] ?? match[2] ?? '',
    from: lineAt(match.index),
  }));
  const tests = starts.map((test, index) => ({ ...test, to: (starts[index + 1]?.from ?? last) - 1 }));
  return tests.length > 0 ? { tests, regions: [{ from: 1, to: last }], shared: [] } : NO_OUTLINE;
}
