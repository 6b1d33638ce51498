import { changedLines } from '../edits/hunks.ts';
import type { Failure } from '../model/findings.ts';
import type { NamedTest } from '../model/verdict.ts';
import type { ChangedFile, Dialect, Outline, Place, Span } from '../runners/runner.ts';

interface WrittenTest extends Span {
  name: string;
  text: string;
}

interface Version {
  lines: string[];
  regions: Span[];
  tests: WrittenTest[];
  /** The lines that the other version lacks. */
  changed: number[];
}

interface Revision {
  path: string;
  before: Version;
  after: Version;
}

const FILLER = /^\s*(#(?![[!])|\/\/(?![/!])|\/?\*|[)\]};,]*\s*$)/;
const IMPORT = /^\s*(import\b|from \S+ import\b|(pub )?use |.*\brequire\(|(\w+ )?"[\w./-]+"$)/;
const SKIP =
  /skip|ignore|exclude|deselect|\bx(it|test|describe|fail)\b|\.(only|todo)\b|go:build|cfg\(|__test__|modifyitems/i;
const TEST_SETUP = /test|spec|conf|\.(toml|ini|cfg)$|rc\b/i;
const EXPECTATION =
  /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\b\d[\d_.]*|\b(?:[Tt]rue|[Ff]alse|None|null|nil|not)\b|[=!]==?|\bassert\w*|\.to[A-Z]\w*/g;

/** What a change did to the tests themselves, read from their source. */
export class Authorship {
  private readonly revisions: Map<string, Revision>;
  private readonly isTestsOnly: boolean;

  constructor(files: readonly ChangedFile[], dialect: Dialect | undefined) {
    const revisions = dialect ? files.map((file) => revise(file, dialect)) : [];
    this.revisions = new Map(revisions.map((revision) => [revision.path, revision]));
    this.isTestsOnly = revisions.every(({ before, after }) =>
      [before, after].every(({ changed, regions, lines }) =>
        changed.every((line) => covers(regions, line) || !lines[line - 1]?.trim()),
      ),
    );
  }

  /** Whether this is the failure of test code that the change wrote. */
  wrote(failure: Failure): boolean {
    if (failure.kind === 'build') return this.wroteUnbuilt(failure);
    const revision = failure.file ? this.revisions.get(failure.file) : undefined;
    if (!revision || !touchesTests(revision)) return false;
    const { tests } = revision.after;
    const test =
      tests.find((one) => covers([one], failure.line)) ?? tests.find(({ name }) => failure.name.includes(name));
    return !test || isRewritten(test, revision) || this.changesSharedCode(revision);
  }

  /** Whether a test that ran on the old bytes is edited or gone. */
  touches({ name }: { name: string }): boolean {
    const parts = name.split(/::| > |[/[(.]/);
    return [...this.revisions.values()].some(({ before, after }) =>
      before.tests.some(
        (old) =>
          (parts.includes(old.name) || name.endsWith(old.name)) && !after.tests.some(({ text }) => text === old.text),
      ),
    );
  }

  get writesTests(): boolean {
    return [...this.revisions.values()].some(touchesTests);
  }

  /** Whether tests may have been switched off in a way that only running them shows. */
  get maySkipTests(): boolean {
    return [...this.revisions.values()].some(({ path, before, after }) => {
      const isSetup = TEST_SETUP.test(path.split(/[/\\]/).at(-1) ?? '') && after.tests.length === 0;
      const canSkip = (line: number): boolean => isSetup || (before.tests.length > 0 && covers(after.regions, line));
      const dropsModule = before.changed.some((line) => /^\s*mod \w+;/.test(before.lines[line - 1] ?? ''));
      return dropsModule || after.changed.some((line) => canSkip(line) && SKIP.test(after.lines[line - 1] ?? ''));
    });
  }

  /** A test that moved to another file, or only got a new name, is not deleted. */
  deletedTests(): NamedTest[] {
    const revisions = [...this.revisions.values()];
    const arrived = revisions.flatMap(({ before, after }) => after.tests.filter(({ name }) => !isNamed(before, name)));
    const bodyOf = ({ text, name }: WrittenTest): string => text.replace(name, '');
    return revisions.flatMap(({ path, before, after }) =>
      before.tests
        .filter((old) => !isNamed(after, old.name))
        .filter((old) => !arrived.some((test) => test.name === old.name || bodyOf(test) === bodyOf(old)))
        .map(({ name }) => ({ name, file: path })),
    );
  }

  /** Tests that lost a value, a comparison or an assertion. Renaming what they call, or adding to them, loses none. */
  changedExpectations(): NamedTest[] {
    return [...this.revisions.values()].flatMap(({ path, before, after }) =>
      after.tests
        .filter((test) => {
          const namesakes = before.tests.filter(({ name }) => name === test.name);
          return namesakes.length > 0 && namesakes.every((old) => losesExpectation(old.text, test.text));
        })
        .map(({ name, from }) => ({ name, file: path, line: from })),
    );
  }

  private wroteUnbuilt({ file, origins }: Failure): boolean {
    const isOwn = (place: Place): boolean => this.wroteLine(place);
    if (!file) return origins.length > 0 && origins.every(isOwn);
    const revision = this.revisions.get(file);
    if (!revision || !touchesTests(revision)) return false;
    return this.isTestsOnly || revision.before.tests.length === 0 || origins.every(isOwn);
  }

  private wroteLine({ file, line }: Place): boolean {
    const revision = this.revisions.get(file);
    if (!revision || !touchesTests(revision)) return false;
    const { regions, changed, tests } = revision.after;
    if (!covers(regions, line)) return false;
    return (
      this.isTestsOnly ||
      changed.includes(line) ||
      tests.some((test) => covers([test], line) && isRewritten(test, revision))
    );
  }

  /** A table of cases or a fixture belongs to every test in its file. A new import beside new code belongs to none. */
  private changesSharedCode({ before, after }: Revision): boolean {
    return [before, after].some(({ changed, regions, tests, lines }) =>
      changed.some((line) => {
        const text = lines[line - 1] ?? '';
        return (
          covers(regions, line) &&
          !covers(tests, line) &&
          !FILLER.test(text) &&
          (this.isTestsOnly || !IMPORT.test(text))
        );
      }),
    );
  }
}

function revise({ path, before, after }: ChangedFile, dialect: Dialect): Revision {
  const { removed, added } = changedLines(before ?? '', after ?? '');
  const version = (source: string | undefined, changed: number[]): Version => {
    const lines = source?.split(/\r?\n/) ?? [];
    const { tests, regions }: Outline =
      source === undefined ? { tests: [], regions: [] } : dialect.outline(path, source);
    const textOf = ({ from, to }: Span): string => lines.slice(from - 1, to).join('\n');
    return { lines, regions, changed, tests: tests.map((test) => ({ ...test, text: textOf(test) })) };
  };
  return { path, before: version(before, removed), after: version(after, added) };
}

function touchesTests({ before, after }: Revision): boolean {
  const changesRegion = ({ changed, regions }: Version): boolean => changed.some((line) => covers(regions, line));
  return after.regions.length > 0 && (changesRegion(before) || changesRegion(after));
}

function isRewritten(test: WrittenTest, { before }: Revision): boolean {
  return !before.tests.some(({ text }) => text === test.text);
}

function isNamed({ tests }: Version, name: string): boolean {
  return tests.some((test) => test.name === name);
}

function losesExpectation(before: string, after: string): boolean {
  const expectations = (text: string): string[] =>
    (
      text
        .split('\n')
        .filter((line) => !FILLER.test(line))
        .join('\n')
        .match(EXPECTATION) ?? []
    ).map((token) => token.replaceAll("'", '"'));
  const remaining = expectations(after);
  return expectations(before).some((token) => {
    const index = remaining.indexOf(token);
    if (index >= 0) remaining.splice(index, 1);
    return index < 0;
  });
}

function covers(spans: readonly Span[], line: number | undefined): boolean {
  return line !== undefined && spans.some(({ from, to }) => from <= line && line <= to);
}
