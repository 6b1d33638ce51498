import { basename, dirname, resolve, sep } from 'node:path';
import { isWithin } from '../../system/paths.ts';
import { type Job, LOADED, type ProjectView, type Results, type Unit, type Unreached } from '../runner.ts';
import { watchReads } from '../shared/access-times.ts';
import { filesToReach, realPaths, testedUnits } from '../shared/unreached.ts';
import { type Project, unitOf } from './project.ts';
import { goFilesIn } from './test-files.ts';

const CONFIGURATION = /\/(?:go\.(?:mod|sum|work|work\.sum)|vendor\/modules\.txt)$/;
/** The flags of `go test` that bear on which files are built. */
const CHOOSES_FILES = /^--?(?:tags|race|msan|asan|mod|modfile|compiler)(?:=|$)/;
const CONSTRAINT = /^\/\/(?:go:build| \+build) +(.*\S)/m;
/** A name with no room for a platform's suffix. */
const PLAIN_NAME = /^[^_.]+(?:_test)?\.go$/;
const FILE_KINDS = ['Go', 'Cgo', 'C', 'CXX', 'M', 'H', 'F', 'S', 'Swig', 'SwigCXX', 'Syso', 'Embed'];
const LISTING = `{{if not .Standard}}${FILE_KINDS.map((kind) => `{{range .${kind}Files}}{{$.Dir}}/{{.}}\n{{end}}`).join('')}{{end}}`;

/** Call it before a run. The function that it returns gives the traced files that are in no test program that ran. */
export function watchBuild(project: Project, job: Job): (results: Results) => Promise<Unreached[]> {
  const { root, view } = project;
  const files = filesToReach(job, { root, view, configuration: CONFIGURATION });
  // Go code in testdata is never built, but tests read it.
  const reads = watchReads(files.filter((path) => path.endsWith('.go') && path.includes(`${sep}testdata${sep}`)));
  return async ({ tests, units = [] }) => {
    const tested = testedUnits(tests);
    const marks = new Set(units.flatMap(({ unit, trace }) => (tested.has(unit) && trace?.marks) || []));
    const read = reads();
    const isSurelyBuilt = (path: string): boolean =>
      marks.has(`${path} ${LOADED}`) || (tested.has(unitOf(root, dirname(path))) && isUnconditional(path, view));
    const open = files.filter((path) => !read.includes(path) && !isSurelyBuilt(path));
    const built = open.length > 0 && tested.size > 0 ? await listBuilt(project, [...tested], job) : new Set<string>();
    if (!built) return open.map((path) => ({ path, why: '`go list` failed' }));
    return open.filter((path) => !built.has(path)).map((path) => ({ path, why: whyUnbuilt(path, built, view) }));
  };
}

/** Whether every build of its package takes the file, which saves asking Go. */
function isUnconditional(path: string, view: ProjectView): boolean {
  if (!PLAIN_NAME.test(basename(path)) || view.excludes(path)) return false;
  const text = view.read(path) ?? '';
  return !CONSTRAINT.test(text) && !text.includes('"C"');
}

async function listBuilt(project: Project, units: readonly Unit[], job: Job): Promise<Set<string> | undefined> {
  const { root, view, program, flags, env } = project;
  const choosing = flags.filter((flag) => CHOOSES_FILES.test(flag));
  // To stamp a program, Go would have git read the changed files, which would pass for a test's reading.
  const args = ['list', '-buildvcs=false', '-e', '-deps', '-test', '-f', LISTING, ...choosing, ...units];
  const listed = await job.launcher.read({ file: program, args, cwd: root, env: { ...job.env, ...env } }, job.signal);
  const paths = listed?.split('\n').map((path) => resolve(root, path));
  return paths && realPaths(paths.filter((path) => isWithin(view.top, path) && !view.excludes(path)));
}

function whyUnbuilt(path: string, built: ReadonlySet<string>, view: ProjectView): string | undefined {
  if (!path.endsWith('.go') || view.excludes(path)) return undefined;
  const constraintOf = (file: string): string | undefined => CONSTRAINT.exec(view.read(file) ?? '')?.[1];
  const siblings = goFilesIn(dirname(path));
  if (!siblings.some((file) => built.has(file)) && !siblings.every(constraintOf)) return 'no test imports its package';
  const constraint = constraintOf(path);
  if (constraint === undefined) return undefined;
  return /^[\w.]+$/.test(constraint) ? `build tag "${constraint}" is off` : `it needs "${constraint}"`;
}
