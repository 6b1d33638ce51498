// Counts the tokens of a revert against those of the test output that it stands for.
//
//   npm run bench:tokens -- [--runner NAME]... [--texts]
//   npm run bench:tokens -- --repo DIR --edit FILE [--command CMD]     FILE holds a change, as `apply` reads it

import { cpSync, readFileSync, realpathSync } from 'node:fs';
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { planAllSuites } from '../../src/gate/operations/check.ts';
import { openContext } from '../../src/sessions/context.ts';
import { measure, outputOf } from './measurement.ts';
import type { Project } from './project.ts';
import { CARGO } from './projects/cargo.ts';
import { GO } from './projects/go.ts';
import { JAVASCRIPT } from './projects/javascript.ts';
import { MAKE } from './projects/make.ts';
import { MAVEN } from './projects/maven.ts';
import { PYTHON } from './projects/python.ts';
import { inSandbox, writeFiles } from './sandbox.ts';
import { lostFrom, scenariosFor } from './scenarios.ts';
import { formatRow, formatSummary, HEAD, type Row } from './table.ts';

const PROJECTS: Project[] = [...PYTHON, ...JAVASCRIPT, CARGO, GO, MAVEN, MAKE];
const COMMON_FILES = {
  'keepgreen.json': '{"timeoutSeconds": 120}',
  '.gitignore': 'node_modules\ntarget\nout\nCargo.lock\n',
};

const { values: options } = parseArgs({
  options: {
    runner: { type: 'string', multiple: true },
    texts: { type: 'boolean' },
    repo: { type: 'string' },
    edit: { type: 'string' },
    command: { type: 'string' },
  },
});
const rows: Row[] = [];

console.log(HEAD);
if (options.repo && options.edit) await measureRepository(options.repo, options.edit);
else if (options.repo || options.edit) throw new Error('--repo and --edit go together.');
else for (const project of options.runner?.map(projectOf) ?? PROJECTS) await measureProject(project);
console.log(`\n${formatSummary(rows)}`);

function measureProject(project: Project): Promise<void> {
  return inSandbox(
    (root) => writeFiles(root, { ...COMMON_FILES, ...project.files }),
    async (sandbox) => {
      // Downloads and a first build are not part of a failure's output.
      await outputOf(sandbox, project.command);
      for (const { title, change, evidence } of scenariosFor(project)) {
        const measured = await measure(sandbox, project, change);
        report({ ...measured, runner: project.runner, title, lost: lostFrom(measured.verdict.text, evidence) });
      }
    },
  );
}

function measureRepository(dir: string, editFile: string): Promise<void> {
  return inSandbox(
    (root) => cpSync(realpathSync(dir), root, { recursive: true, verbatimSymlinks: true }),
    async (sandbox) => {
      const [found] = (await planAllSuites(openContext({ cwd: sandbox.root, env: sandbox.env }))).suites;
      if (!found) throw new Error(`${dir} has no tests that keepgreen knows how to run.`);
      const suite = { runner: found.suite.runner, command: options.command ?? found.suite.command };
      await outputOf(sandbox, suite.command);
      const measured = await measure(sandbox, suite, readFileSync(editFile, 'utf8'));
      report({ ...measured, runner: suite.runner, title: `${basename(dir)}, ${basename(editFile)}` });
    },
  );
}

function projectOf(runner: string): Project {
  const project = PROJECTS.find((one) => one.runner === runner);
  if (!project) throw new Error(`Expected one of ${PROJECTS.map((one) => one.runner).join(', ')}, not ${runner}.`);
  return project;
}

function report(row: Row): void {
  rows.push(row);
  console.log(formatRow(row));
  if (options.texts || options.repo) console.log(row.verdict.text.replace(/^/gm, '    '));
}
