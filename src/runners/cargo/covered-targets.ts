// Cargo's rules for which targets a `cargo test` takes in.

import picomatch from 'picomatch';
import type { Option } from './arguments.ts';
import type { Crate, Target } from './crate.ts';
import type { Project } from './project.ts';

/** The targets of `crate` that the project's own command builds or runs. */
export function coveredTargets(project: Project, crate: Crate): Target[] {
  if (!coversCrate(project.packages, crate)) return [];
  return crate.targets.flatMap((target) => {
    if (project.targets.length === 0) return target.tested || target.kind === 'example' ? [target] : [];
    return project.targets.some((option) => names(option, target)) ? [{ ...target, tested: true }] : [];
  });
}

function coversCrate(options: readonly Option[], { name, isDefault }: Crate): boolean {
  const given = (...flags: string[]): Option[] => options.filter(([flag]) => flags.includes(flag));
  const matches = ([, spec = '']: Option): boolean => picomatch.isMatch(name, spec.replace(/@.*/, '') || '*');
  if (given('--workspace', '--all').length > 0) return !given('--exclude').some(matches);
  const chosen = given('-p', '--package');
  return chosen.length > 0 ? chosen.some(matches) : isDefault;
}

function names([flag, pattern]: Option, { kind, name, tested }: Target): boolean {
  if (flag === '--all-targets') return kind !== 'doc';
  if (flag === '--tests') return kind !== 'doc' && tested;
  if (flag === `--${kind}`) return !pattern || picomatch.isMatch(name, pattern);
  return flag === `--${kind}s` || flag === `--${kind}es`;
}
