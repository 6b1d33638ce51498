// Which word of a script's command is the program, behind the wrappers that package scripts use.

import { basename } from 'node:path';
import { type Args, afterOptions, byName } from './options.ts';
import { PACKAGE_MANAGER_OPTIONS } from './toolchains.ts';

/** Gives the call that these arguments hold. Nothing if the wrapper does the work itself, as in `npm publish`. */
type Wrapper = (args: Args) => Args | undefined;

const PACKAGE_OPTIONS = `${PACKAGE_MANAGER_OPTIONS} -p --package`;

const WRAPPERS = byName<Wrapper>({
  'env cross-env cross-env-shell': (args) => afterAssignments(afterOptions(args, '-u --unset -C --chdir')),
  'dotenv dotenvx env-cmd': (args) =>
    afterOptions(args[0] === 'run' ? args.slice(1) : args, '-e -f -v -c -r --env --env-file --file --environments'),
  'nyc c8': (args) =>
    afterOptions(args, '-r -x -n -o --reporter --exclude --include --require --config --lines --branches --functions'),
  'time exec': (args) => afterOptions(args, '-f -o -a'),
  timeout: (args) => afterOptions(args, '-s -k --signal --kill-after').slice(1),
  'xvfb-run': (args) => afterOptions(args, '-s -n -e -f'),
  'npx bunx': (args) => afterOptions(args, PACKAGE_OPTIONS),
  npm: (args) => afterAction(args, /^(exec|x)$/),
  'pnpm yarn bun': (args) => afterAction(args, /^(exec|dlx|x|run)$/) ?? afterOptions(args, PACKAGE_OPTIONS),
  // A file of the project is no tool, whatever it is called.
  'node tsx ts-node': (args) => {
    const call = afterOptions(args, '-r --require --import --loader');
    return call[0]?.includes('node_modules') ? call : undefined;
  },
});

/** 2 for `cross-env A=b eslint .`. It is past the end if the wrappers are given nothing to run. */
export function programIndex(argv: Args): number {
  const call = WRAPPERS.get(basename(argv[0] ?? ''))?.(argv.slice(1));
  return call ? argv.length - call.length + programIndex(call) : 0;
}

export function isWrapper(word: string): boolean {
  return WRAPPERS.has(basename(word));
}

function afterAction(args: Args, actions: RegExp): Args | undefined {
  const [action = '', ...rest] = afterOptions(args, PACKAGE_OPTIONS);
  return actions.test(action) ? afterOptions(rest, PACKAGE_OPTIONS) : undefined;
}

function afterAssignments(args: Args): Args {
  return /^["']?\w+=/.test(args[0] ?? '') ? afterAssignments(args.slice(1)) : args;
}
