// Rewrites a Go file so that it tells the probe what is entered, and when each test begins and ends. No line moves.

import { z } from 'zod';
import { type Insertion, withInsertions } from '../../../languages/insertions.ts';
import type { SyntaxNode } from '../../../languages/syntax-node.ts';
import { LOADED } from '../../runner.ts';
import { isTestFile } from '../outline.ts';
import { importsIn, REACHES_OUT, READS_DISK, STARTS_PROGRAM } from '../source-text.ts';
import { type GoFunction, readGoFile } from './functions.ts';

/** What a position of a marked file stands for. */
export const entrySchema = z.object({
  name: z.string(),
  /** It may run or read code out of the probe's sight. */
  isOpaque: z.boolean(),
  /** Marks can keep a function from being inlined, and so change what it allocates. */
  countsAllocations: z.boolean(),
});
export type Entry = z.infer<typeof entrySchema>;

export interface Marked {
  text: string;
  entries: Entry[];
}

/** Every name and file of ours has this in it, which tells a build error of our making. */
export const OURS = 'keepgreenProbe';
/** The span of `TestMain`, which is no test. */
export const MAIN = '(main)';

const TEST = /^(?:Test|Fuzz|Example)(?!\p{Ll})/u;
const HANDLE = /^\(\s*(\w*)\s*\*\s*(?:\w+\.)?([TFM])\s*,?\s*\)$/;
const STARTS_ITSELF = /\bos\.(?:Args\[0\]|Executable\b)/;
const STARTS_DIRECTLY = /\b(?:StartProcess|ForkExec|syscall\.Exec)\(|\bexec\.(?:Cmd\{|Command(?:Context)?\b(?!\())/;
const EMBEDS_CODE = /^\s*\/\/go:embed .*(?:\.go|[ :"]\*)(?=["\s])/m;
const COUNTS_ALLOCATIONS = /\b(?:AllocsPerRun|ReadMemStats|testing\.Benchmark)\b/;

/** `id` is unique among the files of a test program. Undefined for a file that cannot be marked. */
export function markFile(path: string, source: string, id: string): Marked | undefined {
  const file = readGoFile(path, source);
  if (!file) return undefined;
  const ours = (word: string): string => `${OURS}${word}${id}`;
  const insertions: Insertion[] = [
    [file.packageClause.end, '; import _ "unsafe"'],
    ...(isTestFile(path) ? file.functions.flatMap((one) => testSpan(one, ours)) : []),
    ...file.functions.flatMap(({ body }, index) =>
      // A closure may be called long after the function that made it.
      [body, ...body.all().filter(isBodyOfClosure)].map(
        ({ start }): Insertion => [start + 1, `${ours('Enter')}(${index + 1});`],
      ),
    ),
  ];
  const isOpaque = opacityIn(path, source);
  const entryOf = (name: string, code: string): Entry => ({
    name,
    isOpaque: isOpaque(code),
    countsAllocations: COUNTS_ALLOCATIONS.test(code),
  });
  const entries = [entryOf(LOADED, file.frame), ...file.functions.map(({ name, body }) => entryOf(name, body.text))];
  // Without the first line, the compiler and vet would name the overlay's file.
  return {
    text: `//line ${path}:1:1\n${withInsertions(source, insertions)}\n${declarations(id, entries.length)}`,
    entries,
  };
}

/** Gives the test of whether a part of the file may start a program of the project, or read its code. */
export function opacityIn(path: string, source: string): (code: string) => boolean {
  const imports = importsIn(source);
  const tools = imports.filter((name) => REACHES_OUT.test(name)).map((name) => `${name.replace(/.*\//, '')}.`);
  // Under another name, a use of the package cannot be found.
  const renamed = [...source.matchAll(/^(?:import)?[ \t]+(?!_)[\w.]+ "(\S+)"/gm)].map(([, name = '']) => name);
  if (renamed.some((name) => name === 'os/exec' || REACHES_OUT.test(name)) || EMBEDS_CODE.test(source))
    return () => true;
  const mayStartItself = isTestFile(path) || imports.includes('os/exec');
  const mayReadCode = isTestFile(path) && READS_DISK.test(source);
  return (code) =>
    STARTS_PROGRAM.test(code) ||
    STARTS_DIRECTLY.test(code) ||
    tools.some((tool) => code.includes(tool)) ||
    (mayStartItself && STARTS_ITSELF.test(code)) ||
    (mayReadCode && /\.go["`]/.test(code));
}

function testSpan({ name, node, body }: GoFunction, ours: (word: string) => string): Insertion[] {
  if (node.type !== 'function_declaration' || !TEST.test(name)) return [];
  const parameters = node.field('parameters')?.text ?? '';
  const [, handle = '', type] = HANDLE.exec(parameters) ?? [];
  const begin = (span: string): string => `${ours('Begin')}("${span}")`;
  if (type === 'M') {
    const exits = body.all().filter(({ role, text }) => role === 'function' && text === 'os.Exit');
    return [
      [body.start + 1, `defer ${begin(MAIN)}();`],
      ...exits.flatMap(({ start, end }): Insertion[] => [
        [start, `${ours('Exit')}(`],
        [end, ')'],
      ]),
    ];
  }
  if (!type && !name.startsWith('Example')) return [];
  if (handle === '' || handle === '_') return [[body.start + 1, `defer ${begin(name)}();`]];
  // A parallel test waits for all the others, and what they enter meanwhile is not its own.
  const pauses = (body.children[0]?.children ?? []).filter(({ text }) => text === `${handle}.Parallel()`);
  return [
    // The first cleanup runs last, after parallel subtests too.
    [body.start + 1, `if ${ours('IsAskedToEnd')}() { ${handle}.SkipNow() };${handle}.Cleanup(${begin(name)});`],
    ...pauses.flatMap(({ start, end }): Insertion[] => [
      [start, `${ours('Note')}("-${name}");`],
      [end, `;${ours('Note')}("+${name}")`],
    ]),
  ];
}

/** A plain store is cheap enough to inline, and orders no goroutines, so that it hides no race. */
function declarations(id: string, size: number): string {
  const ours = (word: string): string => `${OURS}${word}${id}`;
  return `//line ${OURS}.go:1:1
var ${ours('Entered')} [${size}]byte
var _ = ${ours('Register')}("${id}", ${ours('Entered')}[:])

//go:linkname ${ours('Register')} keepgreen.register
func ${ours('Register')}(string, []byte) bool

//go:linkname ${ours('Note')} keepgreen.note
func ${ours('Note')}(string)

//go:linkname ${ours('IsAskedToEnd')} keepgreen.isAskedToEnd
func ${ours('IsAskedToEnd')}() bool

//go:norace
func ${ours('Enter')}(position int) { ${ours('Entered')}[position] = 1 }

func ${ours('Begin')}(span string) func() {
	${ours('Note')}("+" + span)
	return func() { ${ours('Note')}("-" + span) }
}

func ${ours('Exit')}(exit func(int)) func(int) {
	return func(code int) { ${ours('Note')}("-${MAIN}"); exit(code) }
}
`;
}

function isBodyOfClosure({ role, parent }: SyntaxNode): boolean {
  return role === 'body' && parent?.type === 'func_literal';
}
