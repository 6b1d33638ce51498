// `npm run survey`: whether keepgreen serves real projects as they come. README.md here has the method.

import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { messageOf } from '../../src/system/errors.ts';
import { installedProgram } from '../installed.ts';
import { cloneOf } from '../prepared.ts';
import type { Project } from './project.ts';
import { APPLICATIONS } from './projects/applications.ts';
import { HELD_OUT } from './projects/held-out.ts';
import { LIBRARIES } from './projects/libraries.ts';
import { describeStep, passes, type Result, summarise } from './summary.ts';
import { survey } from './survey.ts';

const USAGE = `npm run survey -- CLONES [NAME...] [--held-out] [--out FILE] [--program PATH]

CLONES is a folder of prepared clones. A NAME is OWNER/NAME, OWNER+NAME or NAME; without one, all are tried.

  --held-out       try the held-out projects, in place of the others
  --out FILE       write every answer there, as JSON (a new file in the temporary folder)
  --program PATH   the program to try (the current build, packed and installed)`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { 'held-out': { type: 'boolean' }, out: { type: 'string' }, program: { type: 'string' } },
});
// npm runs a script in the package's folder, and says in INIT_CWD where the user was.
const fromCaller = (path: string): string => resolve(process.env.INIT_CWD ?? '.', path);
const [clones, ...names] = positionals;
const listed = values['held-out'] ? HELD_OUT : [...APPLICATIONS, ...LIBRARIES];
const projects = names.length > 0 ? names.map(findProject) : listed;
if (clones === undefined) refuse(USAGE);
const out = fromCaller(values.out ?? join(tmpdir(), `keepgreen-survey-${Date.now()}.json`));
mkdirSync(dirname(out), { recursive: true });

const results: Result[] = [];
for (const project of projects) {
  results.push(await tryProject(project, cloneOf(project.name, fromCaller(clones))));
  writeFileSync(out, `${JSON.stringify(results, null, 2)}\n`);
}
console.log(summarise(values['held-out'] ? 'Held-out projects' : 'Survey', results));
console.error(`\nEvery answer is in ${out}`);
process.exitCode = results.every(passes) ? 0 : 1;

async function tryProject(project: Project, clone: string): Promise<Result> {
  const { name, commit } = project;
  const result: Result = { name, commit, steps: [] };
  try {
    const program = values.program ? fromCaller(values.program) : installedProgram();
    await survey(project, realpathSync(clone), program, (step) => {
      result.steps.push(step);
      const evidence = step.complaint ? [step.text, step.toPerson, step.error].filter(Boolean) : [];
      console.error(
        [`${name}, ${step.step}: ${describeStep(step)}`, ...evidence].join('\n').replaceAll('\n', '\n    '),
      );
    });
    return result;
  } catch (error) {
    console.error(`${name}: ${messageOf(error)}`);
    return { ...result, obstacle: messageOf(error) };
  }
}

function findProject(given: string): Project {
  const found = listed.find(({ name }) => name === given.replace('+', '/') || basename(name) === given);
  return found ?? refuse(`Expected one of these, and got "${given}":\n${listed.map(({ name }) => name).join('\n')}`);
}

function refuse(message: string): never {
  console.error(message);
  process.exit(2);
}
