// Draws the functions to measure, and times the hand-picked command on each. The gate is not running yet.

import { setTimeout as delay } from 'node:timers/promises';
import { quoteWord } from '../../../src/commands/syntax.ts';
import { isWrongValue, mutationsOf } from '../../trial/mutations.ts';
import { shuffle } from '../../trial/random.ts';
import { type Ending, runShell } from '../../trial/shell.ts';
import { isSource } from '../../trial/sources.ts';
import { causeOf, readTruth } from '../../trial/truth.ts';
import type { Rig } from '../rig.ts';
import type { Edit, Editor } from './edits.ts';
import { type Body, bodiesIn } from './functions.ts';
import { handPicked } from './hand-picked.ts';
import { ownTestFile, searchedTestFile } from './own-tests.ts';

export interface Subject {
  body: Body;
  command: string;
  /** The command's time after a harmless edit. */
  ms: number;
  /** One that the command sees. */
  fault: Edit;
}

export interface Draw {
  seed: number;
  functions: number;
  /** A command in place of the hand-picked one, in which `{}` stands for the test file. */
  pick?: string;
}

/** The first run may build everything. */
const FIRST_LIMIT_MS = 600_000;
const LIMIT_MS = 30_000;
const DRAWS_PER_FUNCTION = 8;
const NO_TEST_RAN = /^running 0 tests|\[no tests to run\]|no tests ran/m;
const DOES_NOT_COMPILE = /error.{0,12} TS\d+|could not compile|\[build failed\]/;

/** A function that its own test file does not enter is passed over. If too few are left, they are taken again. */
export async function drawSubjects(rig: Rig, editor: Editor, { seed, functions, pick }: Draw): Promise<Subject[]> {
  const files = rig.run(['git', 'ls-files', '-z']).split('\0');
  const read = (path: string): string => editor.original(path);
  const pairedBy = (testFileOf: (path: string) => string | undefined): { body: Body; testFile: string }[] =>
    files.filter(isSource).flatMap((path) => {
      const testFile = testFileOf(path);
      return testFile ? bodiesIn(path, read(path)).map((body) => ({ body, testFile })) : [];
    });
  const named = pairedBy((path) => ownTestFile(path, read(path), files));
  const candidates = named.length > 0 ? named : pairedBy((path) => searchedTestFile(path, files, read));
  const runs = new HandPickedRuns(rig, editor, seed);
  const subjects: Subject[] = [];
  for (const { body, testFile } of shuffle(candidates, seed, 'functions')) {
    if (subjects.length === functions || runs.misses === functions * DRAWS_PER_FUNCTION) break;
    const subject = await runs.try(
      body,
      pick?.replaceAll('{}', quoteWord(testFile)) ?? handPicked(rig.root, testFile, files),
    );
    if (subject) subjects.push(subject);
  }
  if (subjects.length === 0) throw new Error(`found no function that its own test file enters.${runs.lastOutput}`);
  return Array.from({ length: functions }, (_, index) => subjects[index % subjects.length] ?? []).flat();
}

class HandPickedRuns {
  misses = 0;
  lastOutput = '';
  /** The commands that fail, or run no test, whatever the edit. */
  private readonly useless = new Set<string>();

  constructor(
    private readonly rig: Rig,
    private readonly editor: Editor,
    private readonly seed: number,
  ) {}

  /** The runs on faults come first, and fill the tool's caches for the one that is timed. */
  async try(body: Body, command: string): Promise<Subject | undefined> {
    if (this.useless.has(command)) return undefined;
    const thrown = await this.run(body, 'throwing', command);
    if (NO_TEST_RAN.test(thrown.output)) this.useless.add(command);
    if (!failsInTests(thrown)) return void this.misses++;
    const mutations = mutationsOf(body.path, this.editor.original(body.path)).filter(
      ({ kind, line }) => isWrongValue(kind) && body.from <= line && line <= body.to,
    );
    const [mutation] = shuffle(mutations, this.seed, 'mutations');
    const fault = mutation && failsInTests(await this.run(body, mutation, command)) ? mutation : 'throwing';
    const { exitCode, ms } = await this.run(body, 'harmless', command);
    if (exitCode === 0) return { body, command, ms, fault };
    this.useless.add(command);
    return void this.misses++;
  }

  private async run(body: Body, edit: Edit, command: string): Promise<Ending> {
    // Python's bytecode cache tells versions of one size apart by whole seconds.
    if (body.path.endsWith('.py') && edit === 'harmless') await delay(1010 - (Date.now() % 1000));
    const takeBack = this.editor.edit(body, edit);
    const ending = await runShell(command, this.rig.root, this.lastOutput ? LIMIT_MS : FIRST_LIMIT_MS, this.rig.env);
    takeBack();
    this.lastOutput = `\n$ ${command}\n${ending.output.slice(-1000)}`;
    return ending;
  }
}

/** Errors of names and types are left out, since the gate holds those. */
function failsInTests(ending: Ending): boolean {
  return ending.exitCode !== null && causeOf(readTruth(ending)) === 'tests' && !DOES_NOT_COMPILE.test(ending.output);
}
