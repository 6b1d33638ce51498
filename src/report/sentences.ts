// What agents are told beside verdicts on tests.

import { describeMagnitude } from '../edits/magnitude.ts';
import type { Doubt, LeftOut, Obstacle } from '../model/findings.ts';
import type { FileMagnitude } from '../model/verdict.ts';
import type { Unreached } from '../runners/runner.ts';
import { messageOf } from '../system/errors.ts';
import { Rejection } from '../system/rejection.ts';
import { describeDataObstacle } from './data.ts';
import { type Reader, refOf } from './reader.ts';
import { fit, listSome } from './text.ts';

export const UNCHANGED = 'UNCHANGED: the new content equals the old.';

export const NOTHING_TO = {
  resume: 'the shelf is empty.',
  abort: 'no hold is open.',
  undo: 'there is no kept change to undo, or none that is still stored.',
  putBack: 'UNCHANGED: that change is on disk already.',
};

export const DOUBTS: Record<Doubt, string> = {
  'report-mode': 'mode is "report"',
  'changed-meanwhile': 'someone else changed the files meanwhile',
  'head-moved': 'HEAD or the stash moved with it',
  'version-control': 'version control wrote files in the same command',
  'lock-file': 'a lock file changed with it',
  'outdated-database': "keepgreen's own database may lack a migration, until the user runs keepgreen init",
  'long-command': 'the command ran over 10 s, so the change may not be all its own',
  overlap: "it overlapped another agent's call",
  'other-hold': "another agent's hold is red",
  uncopied: 'one of its files is too large to restore',
  'ignored-files': 'it removed ignored files, which cannot be restored',
  'moved-in': 'it moved in a file that may have no other copy',
  unproven: 'nothing proves that it passed before',
  unwritable: 'the earlier version cannot be written',
};

/** Why, and what to do. Nothing where the magnitude alone is the answer. */
export function describeObstacle(obstacle: Obstacle, reader: Reader): string | undefined {
  switch (obstacle.kind) {
    case 'not-needed':
    case 'off':
      return undefined;
    case 'untrusted':
      return `no test runs here until the user runs: ${reader.command('trust')}`;
    case 'no-runner':
      return 'no test runner found. Set testCommand in keepgreen.json.';
    case 'no-tests':
      return `\`${fit(obstacle.command, 20)}\` ran no tests. Add one.`;
    case 'unreached':
      return 'no test reaches this change.';
    case 'unbuilt':
      return `no test can run until this older error is fixed: ${sentence(obstacle.failure.message ?? obstacle.failure.name, 40)}`;
    case 'unstarted':
      return `the tests cannot start: ${sentence(obstacle.reason)}`;
    case 'timeout':
      return `the tests need over ${obstacle.seconds} s (timeoutSeconds in keepgreen.json).${obstacle.running ? ` Still running: ${fit(obstacle.running, 20)}.` : ''}`;
    case 'deferred': {
      const { tests, untilStop } = obstacle;
      const owed = tests === undefined ? 'other suites' : `${tests} more`;
      if (untilStop) return `${owed} ${tests === 1 ? 'runs' : 'run'} when you stop.`;
      return `${owed} ${tests === 1 ? 'is' : 'are'} running.`;
    }
    case 'left-out':
      return `not run unless testCommand names it: ${listLeftOut(obstacle.suites, reader)}.`;
    case 'shared-data':
    case 'changed-data':
      return describeDataObstacle(obstacle, reader);
    case 'changed-meanwhile':
      return 'someone else changed the files while the tests ran. Read them again.';
    case 'other-branch':
      return "some of the agent's work is on a branch that is no longer checked out.";
    case 'new-command':
      return 'the new test command succeeds, but names no tests.';
    case 'nested':
      return 'called from a test that keepgreen is running.';
    case 'invalid-settings':
      return `${sentence(obstacle.reason, 90)} Nothing is tested until the user fixes it.`;
    case 'unseen':
      return `what the call changed was not seen: ${sentence(obstacle.reason)} Run the tests yourself.`;
    case 'own-fault':
      return `keepgreen failed: ${sentence(obstacle.reason)} Run the tests yourself.`;
  }
}

/** Such as `no test loads src/kv.rs (feature "kv" is off).` */
export function describeUnreached(files: readonly Unreached[], reader: Reader): string {
  const named = files.map(({ path, why, oldBuild }) => {
    const cause = why ? fit(why, 20) : oldBuild && `tests use the old build in ${reader.label(oldBuild)}: build it`;
    return reader.label(path) + (cause ? ` (${cause})` : '');
  });
  return `${files.every(({ oldBuild }) => oldBuild) ? 'not every test loads' : 'no test loads'} ${listSome(named, 3)}.`;
}

export function listLeftOut(suites: readonly LeftOut[], reader: Reader): string {
  const named = suites.map(({ root, what }) => (reader.label(root) ? `${reader.label(root)} (${what})` : what));
  return listSome([...new Set(named)], 3);
}

export function capitalise(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function describeMagnitudes(files: readonly FileMagnitude[], reader: Reader): string {
  return listSome(
    files.map((file) => `${reader.label(file.path)} ${describeMagnitude(file)}`),
    12,
    '; ',
  );
}

export function describeError(error: unknown): string {
  return `${error instanceof Rejection ? 'REJECTED' : 'keepgreen failed'}: ${messageOf(error)}`;
}

export function describeRejection(reason: string): string {
  return `REJECTED: ${reason} Nothing was written.`;
}

export function describeBlockedEdit(spelling: string): string {
  return `REJECTED: \`${spelling}\` is blocked here (shellEdits: "block"), and the command did not run. Use the edit tool.`;
}

export function describeWithheldCommand(verdict: string): string {
  return `This command did not run, because the edits before it were reverted.\n${verdict}`;
}

export function describeHold(id: string, reader: Reader): string {
  const exit = reader.canFetch ? ` To take it all back: ${reader.abortCommand(id)}` : '';
  return `HOLD: nothing is reverted until the tests have been red and pass again.${exit}`;
}

export function describeSeveralHolds(ids: readonly string[]): string {
  return `${ids.length} holds are open. Name one: ${ids.map(refOf).join(', ')}.`;
}

export function describeTakenBack(
  how: 'aborted' | 'undone',
  id: string,
  files: readonly FileMagnitude[],
  left: readonly string[],
  reader: Reader,
): string {
  const head =
    files.length === 0
      ? `${how.toUpperCase()}: there was nothing to take back.`
      : `${how.toUpperCase()}, and shelved as ${refOf(id)}. No tests ran. ${describeMagnitudes(files, reader)}`;
  const why = how === 'undone' ? 'it has no other copy' : 'committed, moved in or no part of the failure';
  return left.length > 0 ? `${head}\nLeft on disk (${why}): ${labels(left, reader)}.` : head;
}

export function describeDroppedSecrets(paths: readonly string[], reader: Reader): string {
  return `the earlier version of ${labels(paths, reader)} may hold secrets, and so is no longer kept.`;
}

export function describeOnlyCopies(paths: readonly string[], reader: Reader): string {
  return `that change only moved in ${labels(paths, reader)}, which may have no other copy. Move it out by hand.`;
}

export function describeConflicts(paths: readonly string[], id: string, reader: Reader): string {
  const diff = reader.canFetch ? ` Make the edit by hand from: ${reader.command(`show ${refOf(id)}`)} .` : '';
  return `the same lines of ${labels(paths, reader)} have changed since.${diff}`;
}

export function describeRecovery(id: string, isOnDisk: boolean, paths: readonly string[], reader: Reader): string {
  const head = `RECOVERED ${refOf(id)}: an interrupted change to ${labels(paths, reader)}`;
  if (isOnDisk) return `${head} is on disk, untested.`;
  return `${head} was rolled back and shelved. To put it back: ${reader.canFetch ? reader.command(`resume ${refOf(id)}`) : 'send it again.'}`;
}

export function describeLeftOffDisk(id: string, reason: string, reader: Reader): string {
  const wayBack = reader.canFetch ? reader.command(`resume ${refOf(id)}`) : 'send it again.';
  return `UNVERIFIED ${refOf(id)}: the earlier version was being tested, and your change could not be written back: ${sentence(reason)} It is NOT on disk, but shelved. Once that is put right: ${wayBack}`;
}

export function labels(paths: readonly string[], reader: Reader): string {
  return listSome(
    paths.map((path) => reader.label(path)),
    3,
  );
}

function sentence(text: string, tokens = 60): string {
  return `${fit(text, tokens).replace(/\.$/, '')}.`;
}
