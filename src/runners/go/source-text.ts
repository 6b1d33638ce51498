// What the text of a Go file shows without a parser. In doubt it shows more.

const IMPORTS = /^import\s*(?:\((?:\/\/[^\n]*\n|\/(?!\/)|[^)/])*\)|.*)/gm;
const TEST = /\bfunc\s+((?:Test|Example|Fuzz)[\p{L}\p{N}_]*)/gu;

/** Starts anything but the test program itself, or a plainly named outside tool such as git. */
export const STARTS_PROGRAM =
  /\bexec\.Command(?:\(|Context\([^,]*,)(?!\s*(?:os\.Args\[0\]|"(?!(?:go|make|(?:ba|z)?sh|env|docker)")[\w-]+"))/;
/** Packages that build, run or parse other code. */
export const REACHES_OUT = /^(?:go\/(?:parser|build)|plugin)$|\/(?:go\/packages|testscript|icmd|gexec)$/;
export const READS_DISK = /\b(?:ReadFile|ReadDir|Open|OpenFile|DirFS|Walk|WalkDir|Glob|Stat)\(|\.md"/;

export function importsIn(text: string): string[] {
  return (text.match(IMPORTS) ?? []).flatMap((block) => block.match(/(?<=")[^"\s]+(?=")/g) ?? []);
}

/** The names of its top-level tests, and perhaps of more. */
export function testNamesIn(text: string): string[] {
  return [...text.matchAll(TEST)].map(([, name = '']) => name);
}

/** The top-level test of a subtest. */
export function topOf(name: string): string {
  return name.replace(/\/.*/s, '');
}
