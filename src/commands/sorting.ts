// Sorts a shell command before it runs. What we do not know counts as an edit, and is then judged by its effect.

import { inPlaceEditOf } from './in-place.ts';
import { type Move, movesOf } from './moves.ts';
import { folderAfterCd, namedPath } from './named-paths.ts';
import { type Args, programName } from './options.ts';
import { meaningOf } from './programs.ts';
import { isSink } from './readers.ts';
import type { Nature } from './rule.ts';
import { parseActions, type ShellAction } from './steps.ts';
import { findActions, guessInner, type Inner, unwrap } from './wrappers.ts';

export interface SortedCommand {
  /** `upkeep`: every part is read-only, version control, an install, a test or build run, or keepgreen itself. */
  effect: 'reads' | 'upkeep' | 'edits';
  /** The first in-place edit that we recognise, such as `sed -i`. */
  inPlaceEdit?: string;
  /** Some part may move HEAD or the stash. */
  commits: boolean;
  /** Some part commits or pushes the work. */
  handsOver: boolean;
  /** Some part has version control rewrite files, with HEAD left where it is. */
  restoresFiles: boolean;
  callsKeepgreen: boolean;
  runsTests: boolean;
  /** Some part builds or installs, which may change what the tests load. */
  builds: boolean;
  /** Some part goes on after the command has ended. */
  inBackground: boolean;
  /** Words that may name files: relative to the starting folder, absolute, or starting with `~`. */
  paths: string[];
  /** Those that are given to an in-place edit. */
  editedPaths: string[];
  moves: Move[];
}

export function sortCommand(source: string): SortedCommand {
  return summarise(examineSteps(parseActions(source), { folder: '.', depth: 0 }));
}

/** For a command that runs with no shell. */
export function sortArgv(argv: readonly string[]): SortedCommand {
  const words = argv.slice(1).map((text): ShellAction => ({ kind: 'word', text }));
  return summarise(examineSteps([...words, { kind: 'call', argv: [...argv], env: {} }], { folder: '.', depth: 0 }));
}

interface Finding {
  nature?: Nature;
  inPlaceEdit?: string;
  path?: string;
  editedPaths?: string[];
  moves?: Move[];
  inBackground?: boolean;
}

interface Scope {
  folder: string;
  /** How many wrappers we are inside. */
  depth: number;
}

const MAX_PATHS = 200;
const MAX_DEPTH = 16;

function summarise(findings: readonly Finding[]): SortedCommand {
  const natures = new Set(findings.flatMap(({ nature }) => nature ?? []));
  const inPlaceEdit = findings.find((finding) => finding.inPlaceEdit)?.inPlaceEdit;
  natures.delete('reads');
  return {
    effect: natures.has('edits') ? 'edits' : natures.size > 0 ? 'upkeep' : 'reads',
    ...(inPlaceEdit && { inPlaceEdit }),
    commits: natures.has('commits') || natures.has('hands-over'),
    handsOver: natures.has('hands-over'),
    restoresFiles: natures.has('restores'),
    callsKeepgreen: natures.has('keepgreen'),
    runsTests: natures.has('tests'),
    builds: natures.has('builds'),
    inBackground: findings.some(({ inBackground }) => inBackground),
    paths: [...new Set(findings.flatMap(({ path }) => path ?? []))].slice(0, MAX_PATHS),
    editedPaths: findings.flatMap(({ editedPaths = [] }) => editedPaths).slice(0, MAX_PATHS),
    moves: findings.flatMap(({ moves = [] }) => moves).slice(0, MAX_PATHS),
  };
}

function examineSteps(steps: readonly ShellAction[], outer: Scope): Finding[] {
  const scope = { ...outer };
  const pushed: string[] = [];
  let previous = scope.folder;
  return steps.flatMap((step) => {
    const [program, ...args] = step.kind === 'call' ? step.argv : [];
    if (program === 'pushd') pushed.push(scope.folder);
    if (program === 'popd') scope.folder = pushed.pop() ?? scope.folder;
    if (program === 'cd' || program === 'pushd') {
      [previous, scope.folder] = [scope.folder, args[0] === '-' ? previous : folderAfterCd(args, scope.folder)];
    }
    return examineStep(step, scope);
  });
}

function examineStep(step: ShellAction, scope: Scope): Finding[] {
  switch (step.kind) {
    case 'call':
      return examineCall(step.argv, scope, step.input);
    case 'word':
      return [{ path: namedPath(step.text, scope.folder) }];
    case 'write':
      return isSink(step.target) ? [] : [{ nature: 'edits' }];
    case 'subshell':
      return examineSteps(step.steps, scope);
    case 'background':
      return [{ inBackground: true }];
    case 'syntax-error':
      return [{ nature: 'edits' }];
  }
}

function examineCall([word, ...args]: Args, scope: Scope, input?: string): Finding[] {
  if (word === undefined) return [];
  if (scope.depth > MAX_DEPTH) return [{ nature: 'edits' }];
  if (/(^|[\\/])keepgreen(\.cjs|\.cmd)?$/.test(word)) return [{ nature: 'keepgreen' }];
  const program = programName(word);
  const inPlaceEdit = inPlaceEditOf(program, args);
  if (inPlaceEdit) {
    const editedPaths = args.flatMap((arg) => namedPath(arg, scope.folder) ?? []);
    return [{ nature: 'edits', inPlaceEdit, editedPaths }];
  }
  if (!program.includes('/') && args.length === 1 && args[0] === '--version') return [];
  const examineInner = (inner: Inner): Finding[] => {
    const inside = { ...scope, depth: scope.depth + 1 };
    return 'argv' in inner ? examineCall(inner.argv, inside, input) : examineSteps(parseActions(inner.script), inside);
  };
  const wrapped = unwrap(program, args, input);
  if (wrapped) return wrapped.flatMap(examineInner);
  const actions = program === 'find' ? findActions(args) : [];
  const own = meaningOf(program, args).nature;
  // The call stays an edit. A guess only adds that it may commit or restore, which must not be missed.
  const guessed = own === 'edits' ? guessInner(args).flatMap(examineInner) : [];
  return [
    { nature: own, moves: movesOf(program, args, scope.folder) },
    ...actions.flatMap(examineInner),
    ...guessed.filter(({ nature }) => nature === 'commits' || nature === 'hands-over' || nature === 'restores'),
  ];
}
