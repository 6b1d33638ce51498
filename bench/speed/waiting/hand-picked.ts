// The command that an agent would run for one test file, with the flags of the project's own. None of the gate's code has a say in it.

import { existsSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { z } from 'zod';
import { quoteWord } from '../../../src/commands/syntax.ts';
import { ancestors, relativePosix } from '../../../src/system/paths.ts';
import { languageOf, packageOf, RUST_TEST } from './own-tests.ts';

const GO_TEST = /^func ((?:Test|Example)\w*)\((?!\w+ \*testing\.M)/gm;
/** A script's step that starts a test tool: its variables, the tool, and its words. */
const TEST_STEP =
  /(?:^|&& )(?:cross-env )?((?:\w+=\S+ )*)(?:(?:nyc|c8) (?:-\S+ )*)?(vitest|jest|mocha|ava|bun test|node --test)\b([^&]*)/;
const manifestSchema = z.object({ scripts: z.object({ test: z.string().default('') }).default({ test: '' }) });

/** A shell command for the project's top. `files` are all those of the project. */
export function handPicked(root: string, testFile: string, files: readonly string[]): string {
  const home = packageOf(testFile, files);
  const source = readFileSync(join(root, testFile), 'utf8');
  const inHome = posix.relative(home, testFile);
  switch (languageOf(testFile)) {
    case 'py': {
      const python = existsSync(join(root, '.venv')) ? '.venv/bin/python' : 'python3';
      const isDjangos = files.includes('manage.py') && !existsSync(join(root, '.venv/bin/pytest'));
      const module = testFile.replace(/\.py$/, '').replaceAll('/', '.');
      return isDjangos
        ? `${python} manage.py test ${quoteWord(module)}`
        : `${python} -m pytest -q ${quoteWord(testFile)}`;
    }
    case 'go': {
      const run = quoteWord(`^(${namesIn(source, GO_TEST).join('|')})$`);
      return within(home, [
        'go test',
        ...goFlags(join(root, home)),
        '-run',
        run,
        quoteWord(`./${posix.dirname(inHome)}`),
      ]);
    }
    case 'rs': {
      const { dir, name } = posix.parse(inHome);
      const library = existsSync(join(root, home, 'src/lib.rs')) ? '--lib' : '--bins';
      const target = dir === 'tests' ? ['--test', quoteWord(name)] : [library, '--', ...namesIn(source, RUST_TEST)];
      return within(home, ['cargo test', ...target]);
    }
    default:
      return fromTestScript(root, join(root, testFile));
  }
}

/** By the nearest script that names a tool, without its other steps and the paths that it tests. */
function fromTestScript(root: string, testFile: string): string {
  for (const dir of ancestors(join(testFile, '..'), root).filter((one) => existsSync(join(one, 'package.json')))) {
    const { scripts } = manifestSchema.parse(JSON.parse(readFileSync(join(dir, 'package.json'), 'utf8')));
    const [, variables = '', tool, rest = ''] = TEST_STEP.exec(scripts.test) ?? [];
    if (!tool) continue;
    const installed = ancestors(dir)
      .map((one) => join(one, 'node_modules/.bin', tool))
      .find(existsSync);
    const words = rest.split(/\s+/).filter(Boolean);
    const flags = words.filter(
      (word, at) => word.startsWith('-') || (/^-[^=]+$/.test(words[at - 1] ?? '') && !/\*|\/$/.test(word)),
    );
    const program = [
      variables + (installed ? quoteWord(relativePosix(dir, installed)) : tool),
      ...(tool === 'vitest' ? ['run'] : []),
    ];
    return within(relativePosix(root, dir), [...program, ...flags, quoteWord(relativePosix(dir, testFile))]);
  }
  throw new Error(
    'no test script names vitest, jest, mocha, ava, bun test or node --test. Give the command with --pick.',
  );
}

/** The plain switches, such as -race, of the first `go test` in the Makefile. */
function goFlags(dir: string): string[] {
  const makefile = join(dir, 'Makefile');
  const call = existsSync(makefile) ? /^\t@?go test (.*)/m.exec(readFileSync(makefile, 'utf8'))?.[1] : undefined;
  return call?.split(/\s+/).filter((word) => /^-(?:race|v|short|cover|tags=[\w,]+)$/.test(word)) ?? [];
}

function namesIn(source: string, test: RegExp): string[] {
  return [...source.matchAll(test)].map(([, name = '']) => name);
}

function within(dir: string, words: readonly string[]): string {
  return [...(dir ? ['cd', quoteWord(dir), '&&'] : []), ...words].join(' ');
}
