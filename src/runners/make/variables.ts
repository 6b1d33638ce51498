import type { Environment } from '../../system/process.ts';

/** Stands for text that only make can compute. To a shell parser it is an expansion, and as little known. */
export const UNKNOWN = '$(unknown)';

const ASSIGNMENT =
  /^(?<export>export\s+)?(?:override\s+)?(?<name>[\w.-]+)\s*(?<operator>:{0,3}=|[?+!]=)\s*(?<value>.*)$/;
const EXPORT = /^(?:export(?:\s+(?<names>.*))?|\.EXPORT_ALL_VARIABLES:)$/;
const REFERENCE = /\$(?:\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)|\{[^{}]*\}|.)/g;
const MAX_DEPTH = 20;

/** A Makefile's variables. */
export class Variables {
  readonly #values = new Map<string, string>();
  readonly #exported = new Set<string>();
  readonly #env: Environment;
  #exportsAll = false;

  constructor(dir: string, env: Environment) {
    this.#env = { ...env, CURDIR: dir, PWD: dir, MAKE: 'make' };
  }

  /** Obeys `statement` if it is an assignment or an export, and tells whether it was. */
  apply(statement: string, { certain } = { certain: true }): boolean {
    const assignment = ASSIGNMENT.exec(statement)?.groups;
    if (assignment) {
      const { name = '', operator = '', value = '' } = assignment;
      this.#values.set(name, certain ? this.#assigned(name, operator, value) : UNKNOWN);
      if (assignment.export || name in this.#env) this.#exported.add(name);
      return true;
    }
    const exported = EXPORT.exec(statement);
    if (!exported) return false;
    const names = this.expand(exported.groups?.names ?? '');
    if (names === '' || names.includes(UNKNOWN)) this.#exportsAll = true;
    else for (const name of names.split(/\s+/)) this.#exported.add(name);
    return true;
  }

  expand(text: string, depth = 0): string {
    return text.replace(REFERENCE, (reference) => {
      if (reference === '$$') return '$';
      if (/^\$[({](?:info|warning) /.test(reference)) return '';
      const name = /^\$[({]([\w.-]+)[)}]$/.exec(reference)?.[1];
      if (name === undefined || reference === UNKNOWN || depth > MAX_DEPTH) return UNKNOWN;
      const value = this.#values.get(name);
      return value === undefined ? (this.#env[name] ?? '') : this.expand(value, depth + 1);
    });
  }

  /** What make adds to the environment of a recipe. */
  exports(): Record<string, string> {
    const names = [...this.#values.keys()].filter((name) => this.#exportsAll || this.#exported.has(name));
    return Object.fromEntries(names.map((name) => [name, this.expand(`$(${name})`)]));
  }

  #assigned(name: string, operator: string, value: string): string {
    const old = this.#values.get(name) ?? this.#env[name];
    if (operator === '=') return value;
    if (operator === '?=') return old ?? value;
    if (operator === '+=') return old ? `${old} ${value}` : value;
    if (operator === '!=') return UNKNOWN;
    const parts = this.expand(value).split(UNKNOWN);
    return parts.map((part) => part.replaceAll('$', () => '$$')).join(UNKNOWN);
  }
}
