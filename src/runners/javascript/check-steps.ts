// A linter or type check that fails must hide no test. So it leaves its failure in a file, and the script goes on.

import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type Command, parse } from 'unbash';
import { quoteWord } from '../../shell/syntax.ts';
import { relativePosix } from '../../system/paths.ts';
import type { Fault, Job, Unit } from '../runner.ts';
import { explainLines } from '../shared/output.ts';
import type { Plan } from './protocol.ts';
import { classify } from './steps.ts';
import { stepsOf, type TestScript } from './test-script.ts';

const FAILED = '.failed';
/** Takes a stem, a label and a command. One file holds the output; another marks a failure, with its folder and label. */
const EXCUSER = `label=$1; shift; "$@" >"$0.$$" 2>&1 || { pwd -P; echo "$label"; } >"$0.$$${FAILED}"`;

/** The scripts that have check steps, with those made to succeed. Their files start with `stem`. */
export function excuseChecks({ scripts, steps }: TestScript, stem: string): Plan['rewrites'] {
  const mayIgnoreCallee = scripts.some(
    ({ owner, text }) =>
      chainOf(text).length === 0 && stepsOf(owner, text).some(({ kind }) => kind === 'scripts' || kind === 'members'),
  );
  if (mayIgnoreCallee || steps.some(({ kind }) => kind === 'cached')) return [];
  return scripts.flatMap(({ owner, text }): Plan['rewrites'] => {
    const checks = chainOf(text).filter(
      (command) =>
        command.redirects.length === 0 && classify(argvOf(command), Object.keys(owner.scripts)).kind === 'check',
    );
    const rewritten = checks.reduceRight((script, command) => {
      const at = command.name?.pos ?? command.pos;
      const excuser = ['sh', '-c', EXCUSER, stem, argvOf(command).join(' ')].map(quoteWord).join(' ');
      return `${script.slice(0, at)}${excuser} ${script.slice(at)}`;
    }, text);
    return checks.length > 0 ? [[text, rewritten]] : [];
  });
}

/** A fault for each check step that failed. Its unit is its command. */
export function failedChecks(stem: string, root: string, job: Job): Fault[] {
  const marks = readdirSync(dirname(stem)).filter((name) => name.startsWith(basename(stem)) && name.endsWith(FAILED));
  return marks.map((name) => {
    const mark = join(dirname(stem), name);
    const [dir = root, command = ''] = readFileSync(mark, 'utf8').split('\n');
    const lines = readFileSync(mark.slice(0, -FAILED.length), 'utf8').split(/\r?\n/);
    for (const line of lines) job.log(line);
    const member = relativePosix(root, dir);
    return { unit: member ? `${member}: ${command}` : command, ...explainLines(dir, lines) };
  });
}

/** Whether `units` name one of several check steps. Only tests that pass show that the others' faults hid nothing. */
export function needsAllTests({ steps }: TestScript, units: readonly Unit[]): boolean {
  const checks = steps.flatMap(({ kind, argv }) => (kind === 'check' ? argv.join(' ') : []));
  return checks.length > 1 && units.some((unit) => checks.some((check) => unit.endsWith(check)));
}

/** The commands of a script that is one chain of `&&`, where each failure is the script's. None for any other. */
function chainOf(text: string): Command[] {
  const { commands: statements, errors } = parse(text);
  const [only] = statements;
  if (!only || statements.length > 1 || only.background || errors?.length) return [];
  const { command } = only;
  if (command.type === 'AndOr' && command.operators.includes('||')) return [];
  const links = command.type === 'AndOr' ? command.commands : [command];
  return links.every((link) => link.type === 'Command') ? [...links] : [];
}

function argvOf({ name, args }: Command): string[] {
  return name ? [name.value, ...args.map((word) => (word.type === 'Word' ? word.value : word.text))] : [];
}
