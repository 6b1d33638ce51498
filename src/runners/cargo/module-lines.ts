// What the attributes on a Rust file's `mod` lines say.

// Each part can match a text in one way only. Otherwise a long comment that leads to no `mod` takes exponential time.
const ATTRIBUTE = String.raw`#\[(?:[^[\]]|\[[^[\]]*\])*\]`;
const COMMENT = String.raw`//[^\n]*\n`;
const UP_TO_NAME = String.raw`(?:\s|${ATTRIBUTE}|${COMMENT})*(?:pub(?:\([^)]*\))? )?mod (?:r#)?(\w+);`;
const CONDITIONAL = new RegExp(String.raw`#\[cfg\((.*?)\)\]${UP_TO_NAME}`, 'g');
const MOVED = new RegExp(String.raw`#\[path\s*=\s*"([^"]+)"\]${UP_TO_NAME}`, 'g');

/** What is inside the `#[cfg(...)]` of each line that declares `module`. */
export function conditionsOf(module: string, source: string): string[] {
  return valuesOf(CONDITIONAL, module, source);
}

/** The file that `#[path]` names for `module`. */
export function pathOf(module: string, source: string): string | undefined {
  return valuesOf(MOVED, module, source)[0];
}

function valuesOf(pattern: RegExp, module: string, source: string): string[] {
  return [...source.matchAll(pattern)].flatMap(([, value = '', name]) => (name === module ? value : []));
}
