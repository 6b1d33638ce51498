import { join } from 'node:path';
import type { Results, TestResult } from '../runner.ts';
import { type Explanation, explainLines } from '../shared/output.ts';
import type { Crate, Target } from './crate.ts';
import { explainDeath, explainFailure, placeOf } from './failure.ts';
import { filesOfTests, type Location, locateTest } from './location.ts';
import type { Project } from './project.ts';
import { timesIn } from './times.ts';
import type { TestProgram } from './transcript.ts';

const DOCTEST = /^(?<item>(?<file>.+?) - .*?) ?\(line (?<line>\d+)\)/;

/** The results of one test program. `stillRunning` names the tests that were running when the time ran out. */
export function readProgram(project: Project, program: TestProgram, stillRunning: readonly string[] = []): Results {
  const { target, harness, failed } = program;
  const { unit } = target;
  const outcomes = new Map<string, TestResult['status']>(harness.results);
  for (const name of stillRunning) outcomes.set(name, 'running');
  const culprit = crashed(program) ? harness.running : undefined;
  if (culprit !== undefined) outcomes.set(culprit, 'failed');

  const explain = (name: string): Explanation =>
    name === culprit
      ? explainDeath(project, harness.output)
      : explainFailure(project, harness.captured.get(name) ?? []);
  const stable = stableNames([...outcomes.keys()]);
  const [times, fileOf] = [timesIn(program), filesOfTests(project.view, target)];
  const tests = [...outcomes].map(([printed, status]): TestResult => {
    const name = stable.get(printed) ?? printed;
    const ms = times.get(printed);
    if (status === 'passed') return { unit, name, status, ms, file: target.kind === 'doc' ? undefined : fileOf(name) };
    const { message, places } = status === 'failed' ? explain(printed) : { message: undefined, places: [] };
    return { unit, name, status, ms, message, ...locate(project, target, printed, places) };
  });
  const unexplained = failed && !crashed(program) && !tests.some(({ status }) => status === 'failed');
  return { tests, faults: unexplained ? [{ unit, ...explainDeath(project, harness.output) }] : [] };
}

/** Whether a test took the program down, so that the others have not all run. */
export function crashed({ failed, harness }: TestProgram): boolean {
  return failed && harness.stage === 'testing';
}

/** A `harness = false` target that prints nothing we know is one test, which its exit code decides. */
export function isPlainProgram({ view }: Project, crate: Crate | undefined, { target, harness }: TestProgram): boolean {
  const manifest = (crate && view.read(join(crate.dir, 'Cargo.toml'))) ?? '';
  return harness.stage === 'starting' && target.kind !== 'doc' && /harness\s*=\s*false/.test(manifest);
}

export function readPlainProgram(project: Project, program: TestProgram, cutShort: boolean): TestResult {
  const { target, harness, failed } = program;
  const test = {
    unit: target.unit,
    name: target.name,
    file: target.source,
    line: 1,
    ms: program.endedAt - program.startedAt,
  };
  if (!failed) return { ...test, status: cutShort ? 'running' : 'passed' };
  const panicked = harness.output.some((line) => line.includes(' panicked at '));
  const said = harness.output.filter((line) => !line.includes("process didn't exit"));
  const { message, places } = panicked ? explainFailure(project, said) : explainLines(project.root, said);
  return { ...test, status: 'failed', message, ...places.find(({ file }) => file === target.source) };
}

/** Rustdoc names a doctest by its line. We name it by its place among the doctests of the same item. */
function stableNames(printed: readonly string[]): Map<string, string> {
  const doctests = printed.flatMap((name) => {
    const { item, line } = DOCTEST.exec(name)?.groups ?? {};
    return item ? [{ name, item: item.replace(/ - ?$/, ''), line: Number(line) }] : [];
  });
  const counts = new Map<string, number>();
  const names = new Map<string, string>();
  for (const { name, item } of doctests.sort((a, b) => a.line - b.line)) {
    const count = (counts.get(item) ?? 0) + 1;
    counts.set(item, count);
    names.set(name, count > 1 ? `${item} #${count}` : item);
  }
  return names;
}

function locate(project: Project, target: Target, printed: string, places: Explanation['places']): Location {
  const { file, line } = (target.kind === 'doc' && DOCTEST.exec(printed)?.groups) || {};
  if (file === undefined) return locateTest(project.view, target, printed, places);
  // The lines of a panic inside a doctest are those of generated code.
  const [place = { file: target.source, line: Number(line) }] = placeOf(project, `${file}:${line}`);
  return { ...place, origin: places.find((frame) => frame.file !== place.file) };
}
