// Programs that only look, and the arguments that make some of them write.

import { type Args, has, operands, valuesOf } from './options.ts';
import { type Nature, type Rule, unless } from './rule.ts';

export const READERS: Record<string, Rule> = {
  ': [ true false test echo printf pwd cd pushd popd read set unset export local declare readonly shift': 'reads',
  'exit return break continue wait sleep shopt type which whereis hash jobs seq expr yes': 'reads',
  'cat tac head tail nl wc ls stat du df realpath readlink basename dirname zcat': 'reads',
  'grep egrep fgrep ag ack cut tr paste join comm column fold fmt rev expand jq diff cmp': 'reads',
  'od hexdump strings md5sum sha1sum sha256sum sha512sum shasum cksum file bat more': 'reads',
  'date whoami id uname hostname printenv nproc uptime free ps pgrep lsof': 'reads',
  rg: unless(/^--pre(=|$)/, 'reads'),
  'fd fdfind': unless(/^(-[a-zA-Z]*[xX]|--exec)/, 'reads'),
  'sort tree less base64': unless(/^(-[a-zA-Z]*[oO]|--o|--log-file)/, 'reads'),
  yq: unless(/^(-[a-zA-Z]*[is]|--in-?place|--split-exp)/, 'reads'),
  find: unless(/^-(delete|fprint|fls)/, 'reads'),
  // A second operand is the file to write.
  'uniq xxd': (args) => (operands(args, '-f -s -w -l').length > 1 ? 'edits' : 'reads'),
  tee: (args) => (operands(args).every(isSink) ? 'reads' : 'edits'),
  'sed gsed': sortSed,
  'awk gawk mawk nawk': sortAwk,
};

/** Whether writing to `path` changes no file. */
export function isSink(path: string): boolean {
  return /^\/dev\/(null|stdout|stderr|tty|fd\/[12])$/.test(path);
}

const SED_ADDRESS = /\d+(?:~\d+)?|[+~]\d+|\$|\/(?:\\.|[^\\/\n])*\/[IM]*/.source;
const SED_SUBSTITUTION = /[sy]([^\w\s\\])(?:(?:\\.|(?!\1)[^\\\n])*\1){2}[gpiImM\d]*/.source;
/** One piece of a sed script that neither writes a file nor runs a command. */
const HARMLESS_SED = new RegExp(`${SED_ADDRESS}|${SED_SUBSTITUTION}|[\\s,;!{}=pPdDnNgGhHxlqQz]`, 'gy');

function sortSed(args: Args): Nature {
  if (has(args, /^(-[a-zA-Z]*f|--file|-[nErsuz]*e.)/)) return 'edits';
  const expressions = valuesOf(args, /^(-[nErsuz]*e|--expression)$/);
  const scripts = expressions.length > 0 ? expressions : operands(args, '-l').slice(0, 1);
  return scripts.every((script) => script.replace(HARMLESS_SED, '') === '') ? 'reads' : 'edits';
}

function sortAwk(args: Args): Nature {
  if (has(args, /^-(?![Fv])./)) return 'edits';
  const [program = '$'] = operands(args, '-F -v');
  // Before any print, `>` can only compare.
  const afterPrint = program.includes('print') ? program.slice(program.indexOf('print')) : '';
  const writes = />(?!=)/.test(afterPrint) || /system|@|(?<!\|)\|(?!\|)/.test(program);
  const isShellVariable = /^\$([a-z_{(]|$)/i.test(program) && !program.startsWith('$NF');
  return writes || isShellVariable ? 'edits' : 'reads';
}
