// The lint and type steps of a test script are checks, which run apart. The tests neither wait for them nor hide behind them.
// Its installs do not run at all. Nor do its browser steps, unless a `testCommand` names the script.

import type { Command } from 'unbash';
import { chainOf } from '../../shell/syntax.ts';
import type { Plan } from './protocol.ts';
import { classify } from './steps.ts';
import { OWN_CALL, type TestScript } from './test-script.ts';

const OTHER_TESTS = /\b(ava|tape?|uvu|jasmine|qunit|tests?|specs?)\b/;

/** The scripts that have check steps, with those left out. */
export function withoutChecks(script: TestScript): Plan['rewrites'] {
  const { scripts, steps } = script;
  const leftOut = ['check', 'install', ...(skippedToolsOf(script) ? ['browser'] : [])];
  const hasTests = steps.some(({ kind }) => kind === 'tests' || kind === 'unknown' || kind === 'browser');
  // A task runner would remember a pass of steps that never ran.
  if (!hasTests || steps.some(({ kind }) => kind === 'cached')) return [];
  return scripts.flatMap(({ owner, text }): Plan['rewrites'] => {
    const checks = chainOf(text).filter(
      (command) =>
        command.redirects.length === 0 && leftOut.includes(classify(argvOf(command), Object.keys(owner.scripts)).kind),
    );
    const rewritten = checks.reduceRight((script, command) => {
      const at = command.name?.pos ?? command.pos;
      return `${script.slice(0, at)}true ${script.slice(at)}`;
    }, text);
    return checks.length > 0 ? [[text, rewritten]] : [];
  });
}

/** Undefined unless the script has other tests, and every browser step can be cut out of it. */
export function skippedToolsOf({ entry, owner, scripts, steps }: TestScript): string[] | undefined {
  const tools = steps.flatMap((step) => (step.kind === 'browser' ? step.tool : []));
  if (tools.length === 0 || entry === OWN_CALL || steps.some(({ kind }) => kind === 'cached')) return undefined;
  const hasOthers = steps.some(
    ({ kind, argv }) => kind === 'tests' || (kind === 'unknown' && OTHER_TESTS.test(argv.join(' '))),
  );
  const cuttable = scripts
    .flatMap((script) => (script.owner === owner ? chainOf(script.text) : []))
    .filter(
      (command) =>
        command.redirects.length === 0 && classify(argvOf(command), Object.keys(owner.scripts)).kind === 'browser',
    );
  return hasOthers && cuttable.length === tools.length ? [...new Set(tools)] : undefined;
}

function argvOf({ name, args }: Command): string[] {
  return name ? [name.value, ...args.map((word) => (word.type === 'Word' ? word.value : word.text))] : [];
}
