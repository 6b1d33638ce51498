// Reads a file by pattern, not by parser: it works on broken code and on every dialect, and errs towards more.

import { readFileSync } from 'node:fs';
import { attempt } from '../../../system/errors.ts';
import type { SourceFile } from '../../runner.ts';
import { rememberByStamp } from '../../shared/import-graph.ts';
import { javascript } from '../ecosystem.ts';
import { holdsTests } from '../outline.ts';

export interface Scan {
  /** What it imports, as written. */
  specifiers: string[];
  /** Other relative paths in its strings, such as those that it mocks. */
  mentions: string[];
  /** It loads something that no string names. */
  opaque: boolean;
  holdsTests: boolean;
  exports: boolean;
  /** Where all files share a process, it changes how the others run. */
  sharesState: boolean;
}

export const CODE_FILE: RegExp = javascript.code;

const GAP = String.raw`(?:\s|/\*(?:(?!\*/).)*\*/)*`;
const LOADER = String.raw`\b(?:import|require|requireActual|importActual)(?:<[^\n]*?>)?\s*\(`;
const SPECIFIER = new RegExp(String.raw`(?:\bfrom|\bimport|${LOADER})${GAP}(['"])([^'"\s][^'"\n]*)\1`, 'g');
const COMPUTED = new RegExp(String.raw`${LOADER}(?!${GAP}(?:(['"])[^'"\n]*\1\s*[,)]|\)))`);
const RELATIVE_STRING = /['"`](\.\.?(?:\/[^'"`\n]*)?)['"`]/g;
const ESCAPE_HATCH =
  /\bimport\.meta\.glob|\brequire\.context|\bnew (Shared)?Worker\b|\beval\(|\bgetBuiltinModule\b|[(,=]\s*require\s*[),;]|\b(?!require\b)\w+\s*=\s*createRequire\(|createRequire\([^\n]*\)\(/;
const SHARED_STATE =
  /^(before|after|beforeEach|afterEach|setup|teardown|suiteSetup)\(|^(global|globalThis|process\.env)\.\w+\s*=|^\S.*(chai.*\.use\(|\.should\(\)|['"](chai\/register-)?should['"])|\b(it|describe)\.only\(/m;
/** Only comments that fill their lines, so that no string or pattern can be mistaken for the start of one. */
const DOC_COMMENT = /^[ \t]*\/\*\*\r?\n(?:[ \t]*\*(?!.*\*\/).*\r?\n)*[ \t]*\*\//gm;
const LINE_COMMENT = /^[ \t]*\/\/(?!\/|.*(\*\/|`)).*/gm;
const TYPE_IMPORT = /@import\b|@\w+\s*\{[^@]*\bimport\(/;
const NOTHING: Scan = {
  specifiers: [],
  mentions: [],
  opaque: false,
  holdsTests: false,
  exports: false,
  sharesState: false,
};

export const scanFile: (file: SourceFile) => Scan = rememberByStamp((path) => {
  if (!CODE_FILE.test(path)) return NOTHING;
  return attempt(() => scan(path, readFileSync(path, 'utf8'))) ?? { ...NOTHING, opaque: true };
});

function scan(path: string, source: string): Scan {
  // The examples in a library's documentation import all of it, and much else.
  const code = source
    .replace(DOC_COMMENT, (comment) => (TYPE_IMPORT.test(comment) ? comment : ''))
    .replace(LINE_COMMENT, '');
  return {
    specifiers: [...code.matchAll(SPECIFIER)].flatMap((match) => match[2] ?? []),
    mentions: [...code.matchAll(RELATIVE_STRING)].flatMap((match) => match[1] ?? []),
    opaque: COMPUTED.test(code) || ESCAPE_HATCH.test(code),
    holdsTests: holdsTests(path, source),
    exports: /^(export|module\.exports|exports)\b/m.test(source),
    sharesState: SHARED_STATE.test(source),
  };
}
