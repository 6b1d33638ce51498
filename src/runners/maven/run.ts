import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { typed } from '../../commands/syntax.ts';
import { isWithin } from '../../system/paths.ts';
import type { Environment } from '../../system/process.ts';
import { type Job, type Run, type Scope, type TestResult, WHOLE_SUITE } from '../runner.ts';
import { sparedBy, unitsOf } from '../shared/scope.ts';
import { outlastTimestamps } from '../shared/timestamps.ts';
import { testedUnits } from '../shared/unreached.ts';
import { runPlain } from '../shared/whole.ts';
import { BuildLog } from './build-log.ts';
import { FORMATTERS, type Formatter } from './formatters.ts';
import { offlineIfBuilt } from './offline.ts';
import { boundGoals } from './pom.ts';
import type { Project } from './project.ts';
import { findUnreached } from './reach.ts';
import { followReads } from './reads.ts';
import { type Recording, startRecording } from './recording/recording.ts';
import { readCases, sourceOf, watchSurefire } from './results.ts';

const GO_ON = ['--batch-mode', '--fail-at-end', '-Dmaven.test.failure.ignore=true', '-DtrimStackTrace=false'];
/** A project that chooses its modules or tests itself is not narrowed further. */
const CHOOSES = /^(?:-pl|--projects|-Dtest=)/;

/** Maven's own JVM ends before its best compiler has paid off. So does that of a few test classes. */
const QUICK_START = '-XX:TieredStopAtLevel=1';
/** Nobody reads the coverage of a few classes, and measuring it slows the loading of every library. */
const WITHOUT_COVERAGE = '-Djacoco.skip=true';
/** Meant for a debugger, it adds options to the tests' JVM, where `argLine` would replace the project's own. */
const JVM_OPTIONS = 'maven.surefire.debug';
const SUREFIRE = /maven-surefire-plugin<.*?<\/plugin>/gs;

interface Start {
  flags: string[];
  recording?: Recording;
}

export async function runModules(project: Project, scope: Scope, job: Job): Promise<Run> {
  const started = Date.now();
  const reads = followReads(project, job.traced ?? []);
  const log = (line: string): void => {
    reads.hear(line);
    job.log(line);
  };
  const run = await offlineIfBuilt(project, scope, job, async (flags) => {
    const recording = await startRecording(project.root, project.view, { ...job.env, ...project.call.env }, job);
    const plain = await runMaven(project, scope, { flags, recording }, { ...job, log });
    return recording?.addTo(plain) ?? plain;
  });
  if (run.ended === 'unstarted' || run.probeFailure) return run;
  const modules = [...testedUnits(run.tests)];
  const buildMs = run.tests.reduce((rest, { ms = 0 }) => rest - ms, Date.now() - started);
  const units = modules.map((unit) => ({ unit, ms: Math.max(0, buildMs) / modules.length, sparesByFile: true }));
  return { ...run, units, ...(job.traced && { unreached: findUnreached(project, run.tests, reads, job) }) };
}

async function runMaven(project: Project, scope: Scope, { flags, recording }: Start, job: Job): Promise<Run> {
  const { root, call, modules } = project;
  const [file = 'mvn', ...own] = call.argv.filter((word) => word !== '-q' && word !== '--quiet');
  const narrowing = own.some((word) => CHOOSES.test(word)) ? [] : flagsFor(project, scope);
  const isFewClasses = scope.kind === 'tests' || sparedBy(scope).length > 0;
  const skipping = [...skippedFormatters(project), ...(isFewClasses ? [WITHOUT_COVERAGE] : [])];
  const jvmOptions = [isFewClasses && QUICK_START, recording && `"${recording.option}"`].filter(Boolean);
  const forTests =
    jvmOptions.length > 0 && !setsItself(project, JVM_OPTIONS) ? [`-D${JVM_OPTIONS}=${jvmOptions.join(' ')}`] : [];
  const args = [...own, ...GO_ON, ...flags, ...forTests, ...skipping, ...narrowing, ...exclusions(project, scope, job)];
  const watched = modules.map((module) => ({
    module,
    readReports: watchSurefire(project, module),
  }));
  const log = new BuildLog();
  const onLine = (line: string): void => {
    job.log(line);
    log.read(line);
  };
  const env: Environment = { ...job.env, ...call.env, ...recording?.env };
  const exit = await job.launcher.run(
    { file, args, cwd: root, env: { ...env, MAVEN_OPTS: `${QUICK_START} ${env.MAVEN_OPTS ?? ''}`.trim() } },
    { signal: job.signal, onLine, hasTestInHand: () => log.running.size > 0 },
  );
  await outlastTimestamps(root);
  if (exit.ended === 'unstarted')
    return { ended: 'unstarted', reason: `${exit.reason}; install Maven, or put it on PATH` };
  if (log.offline) return { ended: 'unstarted', reason: `Maven cannot fetch what it needs; run \`${file} test\` once` };

  const results = watched.map(({ module, readReports }) => readCases(project, module, readReports()));
  const cases = results.flatMap((result) => result.tests);
  const tests = [...cases, ...classesAskedFor(scope, cases)];
  const faults = results.flatMap((result) => result.faults);
  const cutShort = (status: TestResult['status'], message?: string): TestResult[] =>
    [...log.running].map((name) => ({ ...classResult(project, name), status, message }));
  if (exit.ended === 'aborted') {
    return { ended: 'timeout', building: log.running.size === 0, tests: [...tests, ...cutShort('running')], faults };
  }
  const isExplained = faults.length > 0 || tests.some(({ status }) => status === 'failed');
  const hasDied = log.running.size > 0 || log.saw.crash;
  const lacksReports = log.saw.failure ? !isExplained : log.saw.tests && cases.length === 0;
  if (lacksReports && !hasDied) {
    return runPlain({ ...project, command: typed(call) }, "Surefire's reports cannot be found", job);
  }
  if (exit.code !== 0) return { ended: 'finished', tests, faults: [...faults, ...log.faults(project)] };
  // Told to go on past failures, Surefire also goes on past a test that ended the JVM.
  const died = cutShort('failed').map(({ unit, name, file: source }) => ({
    unit,
    file: source,
    message: `the JVM exited in ${name}`,
    places: [],
  }));
  const diedUnseen =
    hasDied && died.length === 0 ? [{ unit: WHOLE_SUITE, message: 'the JVM exited outside any test', places: [] }] : [];
  return { ended: 'finished', tests, faults: [...faults, ...died, ...diedUnseen] };
}

/** Each is a check. In a test run it would fail the build before any test. */
function skippedFormatters({ modules, view }: Project): string[] {
  const isBound = (formatter: Formatter): boolean =>
    modules.some(
      ({ dir, uses }) => uses.includes(formatter.maven.artifact) && boundGoals(formatter, dir, view).length > 0,
    );
  return FORMATTERS.filter(isBound).map(({ maven }) => `-D${maven.skip}=true`);
}

function flagsFor({ modules }: Project, scope: Scope): string[] {
  const named = unitsOf(scope) ?? [];
  const units = modules.map(({ unit }) => unit).filter((unit) => named.includes(unit));
  if (units.length === 0) return [];
  // Without --also-make, the modules that these use would come from an old jar in the local repository.
  const projects = ['--projects', units.join(','), '--also-make'];
  const names = scope.kind === 'tests' ? scope.tests.map(({ name }) => name) : [];
  const classes = [...new Set(names.map((name) => name.replace(/[#$].*/s, '')))];
  if (classes.length === 0 || !classes.every((name) => /^[\w.]+$/.test(name))) return projects;
  const nested = names.some((name) => name.includes('$'));
  const patterns = classes.flatMap((name) => (nested ? [name, `${name}$*`] : [name]));
  return [
    ...projects,
    `-Dtest=${patterns.join(',')}`,
    '-Dsurefire.failIfNoSpecifiedTests=false',
    '-DfailIfNoTests=false',
  ];
}

/** The classes that are spared, or that `excludeTests` names. Leaving out can only narrow the project's own choice. */
function exclusions(project: Project, scope: Scope, job: Job): string[] {
  const { root, view, modules } = project;
  const excluded = view.files(root).flatMap(({ path }) => {
    const name = /\/src\/test\/\w+\/(.+)\.(?:java|kt)$/.exec(path.replaceAll('\\', '/'))?.[1];
    return name && view.excludes(path) ? name : [];
  });
  const poms = modules.map(({ dir }) => view.read(join(dir, 'pom.xml')) ?? '');
  const classes = [...excluded, ...(setsItself(project, 'excludesFile') ? [] : sparedClasses(project, scope))];
  if (classes.length === 0) return [];
  // Any list takes the place of Surefire's own, which leaves out nested classes.
  const hasOwnList = poms.some((pom) => pom.match(SUREFIRE)?.some((plugin) => plugin.includes('<excludes>')));
  const patterns = [...classes.flatMap((name) => [`${name}.java`, `${name}$*`]), ...(hasOwnList ? [] : ['**/*$*'])];
  const list = join(job.scratch(), 'excludes');
  writeFileSync(list, patterns.join('\n'));
  return [`-Dsurefire.excludesFile=${list}`];
}

function setsItself({ root, view, modules, call }: Project, setting: string): boolean {
  const files = [join(root, '.mvn', 'maven.config'), ...modules.map(({ dir }) => join(dir, 'pom.xml'))];
  return [...call.argv, ...files.map((path) => view.read(path))].some((text) => text?.includes(setting));
}

/** The list holds for every module, so a class stays in if another module has one of its name. */
function sparedClasses(project: Project, scope: Scope): string[] {
  const classes = new Set(sparedBy(scope).map(({ name }) => name.replace(/[#$].*/s, '')));
  const isInOne = (name: string): boolean =>
    project.modules.filter((module) => sourceOf({ ...project, modules: [module] }, name)).length === 1;
  return [...classes].filter(isInOne).map((name) => name.replaceAll('.', '/'));
}

function classResult(project: Project, name: string): Pick<TestResult, 'unit' | 'name' | 'file' | 'line'> {
  const file = sourceOf(project, name);
  const module = project.modules.find(({ dir }) => file !== undefined && isWithin(join(dir, 'src'), file));
  return { unit: module?.unit ?? WHOLE_SUITE, name, file, line: 1 };
}

/** Of a hang we learn only the class. Asked for such a class again, we tell whether it now gets through. */
function classesAskedFor(scope: Scope, cases: readonly TestResult[]): TestResult[] {
  return (scope.kind === 'tests' ? scope.tests : []).flatMap(({ unit, name }): TestResult[] => {
    const own = cases.filter((test) => test.unit === unit && test.name.startsWith(`${name}#`));
    return own.length > 0 && own.every(({ status }) => status !== 'failed') ? [{ unit, name, status: 'passed' }] : [];
  });
}
