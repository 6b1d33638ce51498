import type { Failure } from '../model/findings.ts';
import type { ChangedFile, Dialect, Place } from '../runners/runner.ts';
import { covers, isRewritten, type Revision, revise, touchesTests } from './revision.ts';
import { rewritesWhatItUses } from './shared-code.ts';

/** Which tests a change added or edited, read from their source. */
export class Authorship {
  readonly revisions: Revision[];
  private readonly isTestsOnly: boolean;

  constructor(files: readonly ChangedFile[], dialect: Dialect | undefined) {
    this.revisions = dialect ? revise(files, dialect) : [];
    this.isTestsOnly = this.revisions.every(({ before, after }) =>
      [before, after].every(({ changed, regions, lines }) =>
        changed.every((line) => covers(regions, line) || !lines[line - 1]?.trim()),
      ),
    );
  }

  /** Whether this is the failure of test code that the change wrote. */
  wrote(failure: Failure): boolean {
    if (failure.kind === 'build') return this.wroteUnbuilt(failure);
    const revision = this.editedTestsIn(failure.file);
    if (!revision) return false;
    const { tests } = revision.after;
    const test =
      tests.find((one) => covers([one], failure.line)) ?? tests.find(({ name }) => failure.name.includes(name));
    return !test || isRewritten(test, revision) || rewritesWhatItUses(test, revision, this.isTestsOnly);
  }

  /** Whether a test that ran on the old bytes is edited or gone. */
  touches({ name }: { name: string }): boolean {
    const parts = name.split(/::| > |[/[(.]/);
    return this.revisions.some(({ before, after }) =>
      before.tests.some(
        (old) =>
          (parts.includes(old.name) || name.endsWith(old.name)) && !after.tests.some(({ text }) => text === old.text),
      ),
    );
  }

  get movesTests(): boolean {
    return this.revisions.some(({ isMoved }) => isMoved);
  }

  get writesTests(): boolean {
    return this.revisions.some(touchesTests);
  }

  private editedTestsIn(path: string | undefined): Revision | undefined {
    return this.revisions.find((revision) => revision.path === path && touchesTests(revision));
  }

  private wroteUnbuilt({ file, origins }: Failure): boolean {
    const isOwn = (place: Place): boolean => this.wroteLine(place);
    if (!file) return origins.length > 0 && origins.every(isOwn);
    const revision = this.editedTestsIn(file);
    if (!revision) return false;
    return this.isTestsOnly || revision.before.tests.length === 0 || origins.every(isOwn);
  }

  private wroteLine({ file, line }: Place): boolean {
    const revision = this.editedTestsIn(file);
    if (!revision) return false;
    const { regions, changed, tests } = revision.after;
    if (!covers(regions, line)) return false;
    return (
      this.isTestsOnly ||
      changed.includes(line) ||
      tests.some((test) => covers([test], line) && isRewritten(test, revision))
    );
  }
}
