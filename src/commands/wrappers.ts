// Programs whose job is to run another one.

import { type Args, afterOptions, byName, has, programName, valuesOf } from './options.ts';
import { respellPowerShell } from './powershell.ts';
import { quoteWord } from './syntax.ts';
import { NODE_OPTIONS, PACKAGE_MANAGER_OPTIONS } from './toolchains.ts';

/** Something that a call runs: words as they are, or text for a shell. */
export type Inner = { argv: Args } | { script: string };

/** What a call runs in its own stead. Undefined if it is no wrapper, or if we cannot see through it. */
export function unwrap(program: string, args: Args, input?: string): Inner[] | undefined {
  return WRAPPERS.get(program)?.(args, input);
}

/** The commands of `find -exec`, which run beside whatever else the `find` does. */
export function findActions(args: Args): Inner[] {
  return args.flatMap((arg, at) => {
    if (!/^-(exec|ok)(dir)?$/.test(arg)) return [];
    const end = args.findIndex(
      (word, index) => index > at && (word === ';' || (word === '+' && args[index - 1] === '{}')),
    );
    return [{ argv: args.slice(at + 1, end === -1 ? undefined : end) }];
  });
}

/** What a program that we do not know would run if it were a wrapper, as `flock lock git commit` is. */
export function guessInner(args: Args): Inner[] {
  const at = args.findIndex((arg) => VERSION_CONTROL_OR_SHELL.test(programName(arg)));
  if (at !== -1) return [{ argv: args.slice(at) }];
  return valuesOf(args, /^(-c|--command|--run)$/).map((script) => ({ script }));
}

/** Whether it is the script that puts a Python environment's programs first on the PATH. */
export function isActivation(path: string): boolean {
  return /(^|\/)bin\/activate$/.test(path);
}

const VERSION_CONTROL_OR_SHELL = /^(git|gh|hg|jj|svn|sh|bash|zsh)$/;

type Wrapper = (args: Args, input?: string) => Inner[] | undefined;

const UV_OPTIONS = '--with --python -p --project --directory --package --extra --group --env-file --from';

const COVERAGE_OPTIONS = '-r -x -n -o --reporter --exclude --include --require --config --lines --branches --functions';
const INSTALLED =
  /(^|[\\/])(node_modules|corepack|\.yarn)[\\/]|^(\/|\w:).*[\\/](bin|Scripts)[\\/][\w-]+$|(^|[\\/])keepgreen(\.cjs)?$/;

const WRAPPERS = byName<Wrapper>({
  'sh bash zsh dash ksh': unwrapShell,
  eval: (args) => [{ script: args.join(' ') }],
  'pwsh powershell': (args) => {
    const at = args.findIndex((arg) => /^-c(ommand)?$/i.test(arg));
    return at === -1 ? undefined : [{ script: respellPowerShell(args.slice(at + 1).join(' ')) }];
  },
  'builtin nohup setsid busybox corepack chronic unbuffer winpty': after(''),
  caffeinate: after('-t -w'),
  ionice: after('-c -n'),
  // It shortens the output of the program that it is given, or of the command after one of its own words.
  rtk: (args) => {
    const argv = afterOptions(args);
    return /^(proxy|run|test|err|summary)$/.test(argv[0] ?? '') ? [{ script: commandLine(argv.slice(1)) }] : [{ argv }];
  },
  exec: after('-a'),
  nice: after('-n'),
  stdbuf: after('-i -o -e'),
  command: (args) => (has(args.slice(0, 1), /^-[vV]$/) ? [] : after('')(args)),
  time: (args) => (has(args.slice(0, 3), /^(-o|--output)/) ? undefined : after('-f')(args)),
  timeout: (args) => [{ argv: afterOptions(args, '-s -k --signal --kill-after').slice(1) }],
  'env cross-env cross-env-shell sudo doas': unwrapEnvironment,
  'dotenv dotenvx env-cmd': (args) =>
    after('-e -f -v -c -r --env --env-file --file --environments')(args[0] === 'run' ? args.slice(1) : args),
  'xvfb-run': after('-s -n -e -f'),
  'nyc c8': (args) =>
    /^(report|check-coverage|merge)$/.test(args[0] ?? '') ? undefined : after(COVERAGE_OPTIONS)(args),
  xargs: after('-I -n -P -L -d -a -s -E -J --max-args --max-procs --delimiter --arg-file'),
  'npx pnpx bunx uvx': unwrapPackage,
  'npm pnpm yarn bun': (args) => {
    const [action = '', ...rest] = afterOptions(args, PACKAGE_MANAGER_OPTIONS);
    if (/^(exec|dlx|x)$/.test(action)) return unwrapPackage(rest);
    return /^(vitest|jest|mocha|tsc|eslint|keepgreen)$/.test(action) ? [{ argv: [action, ...rest] }] : undefined;
  },
  'uv poetry pipenv pdm bundle': (args) => {
    const [action, ...rest] = afterOptions(args, UV_OPTIONS);
    return action === 'run' || action === 'exec' ? after(UV_OPTIONS)(rest) : undefined;
  },
  'python py coverage': (args) => {
    const at = args.indexOf('-m');
    const isOwnOption = at !== -1 && args.slice(0, at).every((arg) => /^(-(?!c).*|run)$/.test(arg));
    return isOwnOption ? [{ argv: args.slice(at + 1) }] : installedProgram(afterOptions(args, '-W -X'));
  },
  'node tsx ts-node': (args) =>
    args.includes('--test') ? undefined : installedProgram(afterOptions(args, NODE_OPTIONS)),
  'source .': ([file = '']) => (isActivation(file) || /(^|\/)(\.cargo\/env|nvm\.sh)$/.test(file) ? [] : undefined),
});

function after(valued: string): Wrapper {
  return (args) => [{ argv: afterOptions(args, valued) }];
}

/** A file of the project is no tool, whatever it is called. */
function installedProgram(argv: Args): Inner[] | undefined {
  return INSTALLED.test(argv[0] ?? '') ? [{ argv }] : undefined;
}

/** One word is a command line already. */
function commandLine(args: Args): string {
  const words = afterOptions(args);
  return words.length === 1 ? words.join() : words.map(quoteWord).join(' ');
}

function unwrapShell(args: Args, input?: string): Inner[] | undefined {
  const rest = afterOptions(args, '-o +o -O -eo -euo -euxo');
  const takesCommand = has(args.slice(0, args.length - rest.length), /^-[a-z]*c[a-z]*$/);
  const script = takesCommand ? rest[0] : rest.length === 0 ? input : undefined;
  return script === undefined ? undefined : [{ script }];
}

function unwrapEnvironment(args: Args): Inner[] | undefined {
  const rest = afterOptions(args, '-u -g -C --unset --chdir --user');
  const options = args.slice(0, args.length - rest.length);
  if (has(options, /^(-S|--split-string|-e$|--edit)/)) return undefined;
  const start = rest.findIndex((word) => !/^["']?\w+=|^-$/.test(word));
  return start === -1 ? [] : [{ argv: rest.slice(start) }];
}

function unwrapPackage(args: Args): Inner[] {
  const [name = '', ...rest] = afterOptions(args, `${UV_OPTIONS} ${PACKAGE_MANAGER_OPTIONS}`);
  if (has(args.slice(0, args.length - rest.length), /^(-c|--call)$/)) return [{ script: name }];
  return name === '' ? [] : [{ argv: [name.replace(/(?<=.)@.*/, ''), ...rest] }];
}
