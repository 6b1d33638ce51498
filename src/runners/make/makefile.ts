// Reads as much of a Makefile as can be known without running make.

import { join, resolve } from 'node:path';
import type { ProjectView } from '../runner.ts';
import { MAKEFILES } from './ecosystem.ts';
import { UNKNOWN, Variables } from './variables.ts';

export interface Makefile {
  variables: Variables;
  rules: Map<string, Rule>;
}

export interface Rule {
  prerequisites: string[];
  /** Its commands, not yet expanded. */
  recipe: string[];
  /** The assignments that hold for this target alone. */
  assignments: string[];
}

const RULE = /^(?<targets>[^:=]+?)\s*::?(?!=)(?<rest>.*)$/;
const INCLUDE = /^[-s]?include\s+(.*)/;

export function readMakefile(dir: string, view: ProjectView): Makefile | undefined {
  const path = MAKEFILES.map((name) => join(dir, name)).find((candidate) => view.read(candidate) !== undefined);
  if (!path) return undefined;
  const makefile: Makefile = { variables: new Variables(dir, view.env), rules: new Map() };
  const { variables, rules } = makefile;
  const included = new Set<string>();
  let current: Rule[] = [];
  let conditions = 0;
  let defining = false;

  function readFile(file: string): void {
    if (included.has(file)) return;
    included.add(file);
    for (const line of (view.read(file) ?? '').replace(/\\\r?\n\s*/g, ' ').split(/\r?\n/)) {
      if (defining) defining = line.trim() !== 'endef';
      else if (line.startsWith('\t') && current.length > 0) addCommand(line);
      else readStatement(line.replace(/(?<!\\)#.*/, '').trim());
    }
  }

  function addCommand(command: string): void {
    const text = command.replace(/^[\s@+-]+/, '');
    for (const rule of current) rule.recipe.push(conditions > 0 ? `${UNKNOWN} ${text}` : text);
  }

  function readStatement(line: string): void {
    const defined = /^(?:export\s+)?define\s+(\S+)/.exec(line)?.[1];
    const includes = INCLUDE.exec(line)?.[1];
    if (line === '' || /^else\b/.test(line)) return;
    if (/^ifn?(?:eq|def)\b/.test(line)) conditions++;
    else if (line === 'endif') conditions--;
    else if (defined) defining = variables.apply(`${defined} = ${UNKNOWN}`);
    else if (includes) for (const name of words(includes)) readFile(resolve(dir, name));
    else current = variables.apply(line, { certain: conditions === 0 }) ? [] : readRule(line);
  }

  function readRule(line: string): Rule[] {
    const { targets = '', rest = '' } = RULE.exec(line)?.groups ?? {};
    const [head = '', ...inline] = rest.split(';');
    return words(targets).map((target) => {
      const rule = rules.get(target) ?? { prerequisites: [], recipe: [], assignments: [] };
      rules.set(target, rule);
      if (head.includes('=')) rule.assignments.push(rest.trim());
      else {
        rule.prerequisites.push(...words(head));
        if (inline.length > 0) rule.recipe.push(inline.join(';').replace(/^[\s@+-]+/, ''));
      }
      return rule;
    });
  }

  function words(text: string): string[] {
    return variables.expand(text).split(/\s+/).filter(Boolean);
  }

  readFile(path);
  return makefile;
}
