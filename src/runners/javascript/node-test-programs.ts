import { resolve } from 'node:path';
import { afterOptions, programName } from '../../commands/options.ts';
import { innermost } from '../../commands/programs.ts';
import { NODE_OPTIONS } from '../../commands/toolchains.ts';
import type { Call, ProjectView } from '../runner.ts';

const IMPORTS_RUN = /\{[^{}]*\brun\b[^{}]*\}\s*(from|=\s*require\()\s*['"]node:test['"]/;

/** The program of the project's own that the call starts, if that runs test files through the API of `node:test`. */
export function nodeTestProgramOf({ argv, dir }: Call, view: ProjectView): string | undefined {
  const [program = '', ...args] = innermost(argv);
  const [file] = programName(program) === 'node' ? afterOptions(args, NODE_OPTIONS) : [];
  const path = file && resolve(dir, file);
  return path && IMPORTS_RUN.test(view.read(path) ?? '') ? path : undefined;
}
