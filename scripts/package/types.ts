// tsc declares whole modules, whose inner types need zod and Node's. This keeps only what the library's exports reach.

import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execaSync } from 'execa';

/** A declaration file, as tsc lays it out. */
interface Module {
  declarations: Map<string, string>;
  /** Where each imported or re-exported name comes from. */
  sources: Map<string, string>;
  exports: string[];
}

/** It starts in the first column, and goes on through indented lines and closing brackets. */
const DECLARATION =
  /^(?<comment>\/\*\*(?:(?!\*\/)[\s\S])*\*\/\n)?(?<exported>export )?(?<code>(?:declare )?(?:type|interface|function|class|const) (?<name>\w+).*(?:\n(?:[ })\]|&]|\/\*\*.*\*\/\n[ |{]).*)*)/gm;
const LIST = /^(?<verb>import|export) (?:type )?\{(?<names>[^}]*)\}(?: from ['"](?<source>.*)['"])?;/gm;

/** Stands in for zod where a public type is inferred from a schema: each schema's type is what it parses to. */
const ZOD = `declare namespace z {
    type infer<T> = T;
    type ZodObject<Shape, _Mode> = Shape;
    type ZodEnum<Members> = Members[keyof Members];
    type ZodString = string;
    namespace core { type $strip = unknown; }
}`;

/** One declaration file for src/index.ts, with no imports. */
export function publicTypes(): string {
  const out = mkdtempSync(join(tmpdir(), 'keepgreen-types-'));
  try {
    const flags = ['--noEmit', 'false', '--noCheck', '--declaration', '--emitDeclarationOnly', '--rootDir', '.'];
    execaSync('tsc', [...flags, '--outDir', out], { preferLocal: true });
    return gather(join(out, 'src', 'index.d.ts'));
  } finally {
    rmSync(out, { recursive: true });
  }
}

function gather(entry: string): string {
  const kept = new Map<string, string>();
  function keep(file: string, name: string): void {
    const { declarations, sources } = readModule(file);
    const [declaration, source] = [declarations.get(name), sources.get(name)];
    if (source === 'zod') return void kept.set(name, ZOD);
    if (source && !source.startsWith('.')) throw new Error(`The library's types need ${name} from ${source}.`);
    if (source) keep(join(dirname(file), source.replace(/\.[jt]s$/, '.d.ts')), name);
    if (!declaration || kept.get(name) === declaration) return;
    if (kept.has(name)) throw new Error(`The library's types have two declarations of ${name}.`);
    kept.set(name, declaration);
    for (const used of namesIn(declaration)) keep(file, used);
  }
  const { exports } = readModule(entry);
  for (const name of exports) keep(entry, name);
  return `${[...kept.values(), `export { ${exports.join(', ')} };`].join('\n\n')}\n`;
}

function readModule(file: string): Module {
  const text = readFileSync(file, 'utf8').replaceAll('\r\n', '\n');
  const module: Module = { declarations: new Map(), sources: new Map(), exports: [] };
  for (const { groups: { comment = '', exported, code, name = '' } = {} } of text.matchAll(DECLARATION)) {
    module.declarations.set(name, comment + code);
    if (exported) module.exports.push(name);
  }
  for (const { groups: { verb, names = '', source } = {} } of text.matchAll(LIST)) {
    for (const name of names.match(/\w+(?=\s*(,|$))/g) ?? []) {
      if (source) module.sources.set(name, source);
      if (verb === 'export') module.exports.push(name);
    }
  }
  return module;
}

/** Every word but those in comments and strings, and the names of members and parameters. */
function namesIn(declaration: string): string[] {
  return declaration.replace(/\/\*[\s\S]*?\*\/|'.*?'|".*?"/g, '').match(/\b\w+\b(?!\??[:(])/g) ?? [];
}
