import type { Command } from './command.ts';

export const COMMON_OPTIONS = {
  cwd: { type: 'string', help: 'Work in this folder' },
  session: { type: 'string', help: 'Act for this agent: holds and todos are its own' },
  json: { type: 'boolean', help: 'Print JSON' },
  help: { type: 'boolean', help: 'Explain the command' },
} as const satisfies Command['options'];

export function overviewHelp(commands: readonly Command[]): string {
  const rows = commands.flatMap(({ name, usage = '', summary }): Row[] =>
    summary ? [[`${name} ${usage}`, summary]] : [],
  );
  return [
    'keepgreen tests each change that a coding agent makes, and takes back what breaks.',
    `Usage: keepgreen COMMAND [OPTIONS]\n\n${table(rows)}`,
    `Options:\n${optionTable(COMMON_OPTIONS)}`,
    'Exit codes: 0 the change is on disk, 1 reverted, 2 rejected.',
  ].join('\n\n');
}

export function commandHelp({ name, usage = '', summary, example, options }: Command): string {
  return [
    `Usage: keepgreen ${name} [OPTIONS] ${usage}`.trimEnd(),
    `${summary}.`,
    `Options:\n${optionTable({ ...options, ...COMMON_OPTIONS })}`,
    `Example:\n  ${example}`,
  ].join('\n\n');
}

type Row = [term: string, meaning: string];

function optionTable(options: NonNullable<Command['options']>): string {
  return table(
    Object.entries(options).map(([name, { type, help }]) => [`--${name}${type === 'string' ? ' VALUE' : ''}`, help]),
  );
}

function table(rows: readonly Row[]): string {
  const width = Math.max(...rows.map(([term]) => term.length));
  return rows.map(([term, meaning]) => `  ${term.padEnd(width)}  ${meaning}`).join('\n');
}
