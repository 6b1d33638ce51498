// The lint and type steps of a test script are checks, which run apart. The tests neither wait for them nor hide behind them.

import type { Command } from 'unbash';
import { chainOf } from '../../shell/syntax.ts';
import type { Plan } from './protocol.ts';
import { classify } from './steps.ts';
import type { TestScript } from './test-script.ts';

/** The scripts that have check steps, with those left out. */
export function withoutChecks({ scripts, steps }: TestScript): Plan['rewrites'] {
  const hasTests = steps.some(({ kind }) => kind === 'tests' || kind === 'unknown');
  // A task runner would remember a pass of steps that never ran.
  if (!hasTests || steps.some(({ kind }) => kind === 'cached')) return [];
  return scripts.flatMap(({ owner, text }): Plan['rewrites'] => {
    const checks = chainOf(text).filter(
      (command) =>
        command.redirects.length === 0 && classify(argvOf(command), Object.keys(owner.scripts)).kind === 'check',
    );
    const rewritten = checks.reduceRight((script, command) => {
      const at = command.name?.pos ?? command.pos;
      return `${script.slice(0, at)}true ${script.slice(at)}`;
    }, text);
    return checks.length > 0 ? [[text, rewritten]] : [];
  });
}

function argvOf({ name, args }: Command): string[] {
  return name ? [name.value, ...args.map((word) => (word.type === 'Word' ? word.value : word.text))] : [];
}
