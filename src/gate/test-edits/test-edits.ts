import { covers } from '../../languages/syntax-node.ts';
import type { Failure } from '../../model/findings.ts';
import type { ChangedFile, Outliner, Place, Suite, TestId } from '../../runners/runner.ts';
import { isTestMaterial } from '../plan/relevance.ts';
import { isRewritten, type Revision, revise, type TestBlock, touchesTests } from './revision.ts';
import { rewritesWhatItUses, wordsOf } from './shared-code.ts';
import { isRunOf } from './test-names.ts';

/** Which tests a change added or edited, read from their source. Without evidence, it wrote none. */
export class TestEdits {
  readonly revisions: Revision[];
  private readonly isTestsOnly: boolean;
  /** Whether it changed test code, or data or helpers from which tests can be made. */
  readonly mayAddCases: boolean;
  /** Whether it changed code that is under test. */
  readonly changesCode: boolean;
  readonly newFiles: string[];

  constructor(files: readonly ChangedFile[], { outline, root }: { outline?: Outliner; root: string }) {
    this.revisions = outline ? revise(files, outline) : [];
    this.newFiles = files.filter(({ before }) => before === undefined).map(({ path }) => path);
    const beyondTests = this.revisions.filter(changesMoreThanTests);
    this.isTestsOnly = beyondTests.length === 0;
    this.mayAddCases = this.writesTests || files.some(({ path }) => isTestMaterial(root, path));
    this.changesCode = beyondTests.some(({ path }) => !isTestMaterial(root, path));
  }

  /** Whether this is the failure of test code that the change wrote. */
  wrote(failure: Failure): boolean {
    if (failure.kind === 'build') return this.wroteUnbuilt(failure);
    const revision = this.editedTestsIn(failure.file);
    if (!revision) return false;
    const test = testOf(failure, revision);
    if (test) return isRewritten(test, revision) || rewritesWhatItUses(test, revision, this.isTestsOnly);
    // A macro or a table made the test, so its name is all that shows where it is written.
    const { changed, lines } = revision.after;
    const ownName = failure.name.split(/::| > /).at(-1) ?? '';
    const isNamed = (text = ''): boolean =>
      /^\w+$/.test(ownName) ? wordsOf(text).has(ownName) : text.includes(ownName);
    return this.isTestsOnly || changed.some((line) => isNamed(lines[line - 1]));
  }

  /** Whether a test that ran on the old bytes is edited or gone. */
  touches({ name }: Pick<TestId, 'name'>): boolean {
    return this.revisions.some(({ before, after }) =>
      before.tests.some((old) => !after.tests.some(({ text }) => text === old.text) && isRunOf(old.name, name)),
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
    const isOwn = origins.length > 0 && origins.every((place) => this.wroteLine(place));
    if (!file) return isOwn;
    const revision = this.editedTestsIn(file);
    return !!revision && (isOwn || this.isTestsOnly || revision.before.regions.length === 0);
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

const known = new WeakMap<object, TestEdits>();

/** The edits of a planned suite, which are read once however many parts of a verdict ask. */
export function testEditsOf(planned: { files: readonly ChangedFile[]; suite: Suite }): TestEdits {
  const edits = known.get(planned) ?? new TestEdits(planned.files, planned.suite);
  known.set(planned, edits);
  return edits;
}

function testOf({ line, name }: Failure, { after: { tests } }: Revision): TestBlock | undefined {
  const named = tests.filter((test) => isRunOf(test.name, name));
  const isAtLine = (test: TestBlock): boolean => covers([test], line);
  // The line may be a wrapper's, and of nested names the innermost is the longest.
  return named.find(isAtLine) ?? named.toSorted((a, b) => b.name.length - a.name.length)[0] ?? tests.find(isAtLine);
}

function changesMoreThanTests({ before, after }: Revision): boolean {
  return [before, after].some(({ changed, regions, lines }) =>
    changed.some((line) => !covers(regions, line) && lines[line - 1]?.trim()),
  );
}
