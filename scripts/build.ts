// Bundles what ships into dist/. `npm run build -- probes` builds the probes alone.

import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { type BuildOptions, build, type OutputFile, type Plugin } from 'esbuild';
import { GRAMMARS } from '../src/languages/grammars.ts';

/** Bundled CommonJS dependencies call `require`, which an ES module lacks. */
const REQUIRE =
  "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);";

const CHUNKS = resolve('dist/chunks');

const esm: BuildOptions = { format: 'esm', banner: { js: REQUIRE }, mainFields: ['module', 'main'] };
const cjs: BuildOptions = { format: 'cjs', outExtension: { '.js': '.cjs' } };
/** CommonJS lacks `import.meta`, and the program has no time to turn its path into a URL and back. */
const ownFilename: BuildOptions = { define: { 'import.meta.filename': '__filename', 'import.meta.url': '""' } };
/** Zod's messages in fifty other languages would only slow the start. */
const noLocales: Plugin = replace(/zod.v4.locales.index\.js$/, '');

await buildProbes();
copyGrammars();
if (process.argv[2] !== 'probes') await Promise.all([buildModules(), buildProgram(), buildHooks()]);

/** What these share is bundled once, in chunks. The MCP server is one that only its own command loads. */
async function buildModules(): Promise<void> {
  const written = await bundle({
    ...esm,
    plugins: [noLocales],
    entryPoints: {
      main: 'src/cli/dispatch.ts',
      daemon: 'src/cli/daemon-main.ts',
      pi: 'src/harnesses/pi/extension.ts',
      index: 'src/index.ts',
    },
    outdir: 'dist',
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
  });
  const chunks = readdirSync(CHUNKS).map((name) => join(CHUNKS, name));
  for (const path of chunks) if (path.endsWith('.js') && !written.includes(path)) rmSync(path, { force: true });
}

/** The program is CommonJS, which starts sooner, and loads the rest only when it needs it. */
async function buildProgram(): Promise<void> {
  await bundle({
    ...cjs,
    ...ownFilename,
    entryPoints: { keepgreen: 'src/cli/bin.ts', 'hook-server': 'src/cli/hook-server-main.ts' },
    outdir: 'dist',
    external: ['./attached.cjs'],
    plugins: [
      ecosystemsOnly(),
      lazy(/\/dispatch\.ts$/, './main.js'),
      replace(/attached\.ts$/, "export { runAttached } from './attached.cjs';"),
    ],
  });
  // Only `exec` needs this half of the program, and `require` loads it sooner than `import` would.
  await bundle({ ...cjs, entryPoints: ['src/system/attached.ts'], outdir: 'dist' });
}

/** These stay a few lines long. pi compiles an extension that imports pi, which would be slow for a whole bundle. */
async function buildHooks(): Promise<void> {
  const hooks: BuildOptions = {
    outdir: 'dist/hooks',
    packages: 'external',
    plugins: [lazy(/\/bin\.ts$/, '../keepgreen.cjs'), lazy(/\/pi\/extension\.ts$/, '../pi.js')],
  };
  const scripts = ['hooks/pre-tool-use.ts', 'hooks/post-tool-use.ts'];
  await bundle({ ...hooks, ...cjs, entryPoints: scripts, supported: { 'dynamic-import': false } });
  await bundle({ ...hooks, format: 'esm', entryPoints: ['hooks/gate.ts', 'hooks/opencode.ts'] });
}

/** A probe runs inside a project's test tool: `.ts` becomes `.cjs`, `.mts` becomes `.mjs`, and other languages are copied. */
async function buildProbes(): Promise<void> {
  const sources = readdirSync('src/runners', { recursive: true, encoding: 'utf8' })
    .map((path) => join('src/runners', path))
    .filter((path) => basename(dirname(path)) === 'probes');
  const ending = (extension: string): string[] => sources.filter((path) => extname(path) === extension);
  const probe: BuildOptions = { outdir: 'dist/probes', entryNames: '[name]', packages: 'external' };
  await bundle({ ...probe, ...cjs, entryPoints: ending('.ts') });
  await bundle({ ...probe, ...esm, entryPoints: ending('.mts'), outExtension: { '.js': '.mjs' } });
  for (const path of ['.py', '.go', '.rb', '.gradle', '.java', '.sh'].flatMap(ending))
    publish(join('dist/probes', basename(path)), readFileSync(path));
}

/** tree-sitter looks for its own program beside the chunk that holds its code. */
function copyGrammars(): void {
  const copy = (id: string, path: string): void => publish(path, readFileSync(new URL(import.meta.resolve(id))));
  copy('web-tree-sitter/web-tree-sitter.wasm', join(CHUNKS, 'web-tree-sitter.wasm'));
  for (const name of Object.keys(GRAMMARS))
    copy(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`, `dist/grammars/${name}.wasm`);
}

/** Leaves the imports that match `filter` to another bundle, which is loaded only when it is needed. */
function lazy(filter: RegExp, path: string): Plugin {
  return {
    name: `lazy ${path}`,
    setup: ({ onResolve }) =>
      onResolve({ filter }, ({ kind }) => (kind === 'entry-point' ? null : { path, external: true })),
  };
}

/** The thin client needs what the runners know of their files, and cannot wait for their code to load. */
function ecosystemsOnly(): Plugin {
  return replace(/src.runners.[\w-]+.runner\.ts$/, "export * from './ecosystem.ts';");
}

function replace(filter: RegExp, contents: string): Plugin {
  return { name: `replace ${filter}`, setup: ({ onLoad }) => onLoad({ filter }, () => ({ contents })) };
}

/** Gives the paths that it wrote. Chunks go first, so that no entry point names one that is not there yet. */
async function bundle(options: BuildOptions): Promise<string[]> {
  const { outputFiles } = await build({ bundle: true, platform: 'node', target: 'node20', ...options, write: false });
  const rank = ({ path }: OutputFile): number => (dirname(path) === CHUNKS ? 0 : 1);
  for (const { path, contents } of outputFiles.toSorted((a, b) => rank(a) - rank(b))) publish(path, contents);
  return outputFiles.map(({ path }) => path);
}

/** Renames into place, so that a hook which starts during a build never reads half a file. */
function publish(path: string, contents: Uint8Array): void {
  const draft = `${path}.${process.pid}`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(draft, contents, { mode: 0o755 });
  renameSync(draft, path);
}
