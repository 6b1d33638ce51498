// What Bazel's own graph says of files and tests.

import { dirname, join } from 'node:path';
import { relativePosix } from '../../system/paths.ts';
import type { ChangedFile, Job, Selection, Unit } from '../runner.ts';
import { callBazel, inFile, type Project } from './project.ts';

/** The files that make the graph, and are not in it. */
export const CONFIGURATION: RegExp = /\/(BUILD|WORKSPACE|\.bazel\w+|[^/]*\.(bzl|bazel|bazelrc)|MODULE\.bazel\.lock)$/;

/** A query follows every branch of the graph, and would download what no test needs. */
const WITHOUT_FETCHING = ['query', '--nofetch'];
/** In whole, or in part: a file may be in no target. */
const ANSWERED = [0, 1, 3];
const ALL: Selection = { kind: 'all', likely: [] };

export async function selectTargets(project: Project, changed: readonly ChangedFile[], job: Job): Promise<Selection> {
  if (changed.some(({ path, after }) => after === undefined || CONFIGURATION.test(path))) return ALL;
  const paths = changed.map(({ path }) => path);
  const terms = project.patterns.map((word) => (word.startsWith('-') ? `- "${word.slice(1)}"` : `+ "${word}"`));
  // A pattern leaves out the tests that are tagged `manual`, which a list of names would not.
  const text = String.raw`let all = tests(set() ${terms.join(' ')}) in
    ($all intersect rdeps($all, ${fileSet(project, paths)})) except attr(tags, "[\[ ]manual[,\]]", $all)`;
  const units = (paths.length > 0 && (await query(project, WITHOUT_FETCHING, text, job))) || [];
  const likely = units.filter((unit) => paths.some((path) => dirname(path) === dirname(pathOf(project, unit))));
  return units.length > 0 ? { kind: 'units', units, likely } : ALL;
}

/** Those of `paths` that these targets are built from, or are given as data. */
export async function filesUsedBy(
  project: Project,
  targets: readonly Unit[],
  paths: readonly string[],
  job: Job,
): Promise<string[]> {
  if (targets.length === 0 || paths.length === 0) return [];
  const text = `${fileSet(project, paths)} intersect deps(${setOf(targets)})`;
  // Unlike `query`, it follows only those branches of a `select` that the tests were built with.
  const labels = await query(project, ['cquery', ...project.options], text, job);
  return (labels ?? []).map((label) => pathOf(project, label.replace(/ \(\w+\)$/, '')));
}

/** The files that a target names itself. */
export async function ownFilesOf(project: Project, target: Unit, job: Job): Promise<string[]> {
  const labels = await query(project, WITHOUT_FETCHING, `kind("source file", deps(${setOf([target])}, 1))`, job);
  return (labels ?? []).map((label) => pathOf(project, label));
}

/** The tests that are built from a file that `excludeTests` names. None may be missed, so this one may fetch. */
export async function excludedTargets(project: Project, job: Job): Promise<Unit[] | undefined> {
  const { root, view } = project;
  const paths = view.files(root).flatMap(({ path }) => (view.excludes(path) ? path : []));
  return paths.length > 0 ? query(project, ['query'], `tests(rdeps(//..., ${fileSet(project, paths)}))`, job) : [];
}

/** The labels of the project's own among the answer. Undefined if there was no answer. */
async function query(
  project: Project,
  words: readonly string[],
  text: string,
  job: Job,
): Promise<string[] | undefined> {
  const args = [...words, '--output=label', `--query_file=${inFile(text, job)}`];
  const { exit, lines } = await callBazel(project, args, { ...job, log: () => {} });
  const hasAnswered = exit.ended === 'exited' && ANSWERED.includes(exit.code);
  return hasAnswered ? lines.filter((line) => line.startsWith('//')) : undefined;
}

function fileSet({ root }: Project, paths: readonly string[]): string {
  return setOf(paths.map((path) => relativePosix(root, path)));
}

/** Bazel's queries have no escapes, and its labels may hold one kind of quote. */
function setOf(words: readonly string[]): string {
  return `set(${words.map((word) => (word.includes('"') ? `'${word}'` : `"${word}"`)).join(' ')})`;
}

function pathOf({ root }: Project, label: string): string {
  return join(root, label.replace(':', '/'));
}
