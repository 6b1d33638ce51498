// node-tap starts a process for each test file, and reports each as a subtest.

import { join, resolve } from 'node:path';
import { programName } from '../../../commands/options.ts';
import { type SimpleCommand, typed } from '../../../commands/syntax.ts';
import { indexBy } from '../../../system/collections.ts';
import { statIfPresent } from '../../../system/files.ts';
import { ancestors, isWithin, relativePosix } from '../../../system/paths.ts';
import { conclude, faultOf, launch, resultOf } from '../../reporting/run.ts';
import { type ReportingTool, unitOfFile } from '../../reporting/tool.ts';
import type { ProjectView, Results } from '../../runner.ts';
import type { ReportedTest } from '../../shared/junit.ts';
import { explainLines } from '../../shared/output.ts';
import { TapReader } from '../../shared/tap.ts';
import { LEFT_OUT } from '../../shared/whole.ts';
import { majorOf } from '../instrumentation/modules.ts';
import { withPackageBins } from '../launch.ts';
import { CONFIGURATION, filesOf, keptWords, NOTHING_RAN } from './files.ts';

const CODE = /\.[cm]?[jt]sx?$/;
const TEST_FILE = /(^|\/)(tests?|__tests__)\/(?!(.*\/)?fixtures?\/).*\.[cm]?[jt]sx?$|[./](test|spec)s?\.[cm]?[jt]sx?$/;
const TAKES_PATH =
  /^(-[osM]|--(before|after|serial|rcfile|tsconfig|save|include|exclude|\w+-(arg|file|dir|map|exclude)))$/;
const FIRST_WITH_OWN_COVERAGE = 18;

export function tapTest(root: string, view: ProjectView, call: SimpleCommand): ReportingTool {
  const own = keptWords(call.argv).filter((word) => word !== '--snapshot');
  const program = own.findIndex((word) => programName(word) === 'tap');
  const isPath = (word: string, at: number): boolean =>
    at > program && !TAKES_PATH.test(own[at - 1] ?? '') && !!statIfPresent(resolve(root, word));
  const paths = new Set(own.filter(isPath).map((word) => resolve(root, word)));
  const byName = unitOfFile(root, TEST_FILE);
  const tool: ReportingTool = {
    root,
    view,
    command: typed(call),
    configuration: CONFIGURATION,
    unitOf(path) {
      if (paths.has(path) && CODE.test(path)) return relativePosix(root, path);
      return paths.size === 0 || [...paths].some((folder) => isWithin(folder, path)) ? byName(path) : undefined;
    },
    async start(choice, job) {
      const files = filesOf(tool, choice);
      if (files?.length === 0) return NOTHING_RAN;
      // A file that is named runs whatever the settings leave out, so only the command's own files can be chosen from.
      const mayChoose = files && paths.size > 0 && files.every((file) => paths.has(resolve(root, file)));
      if (!mayChoose && choice.without.some((unit) => view.excludes(join(root, unit))))
        return { ended: 'unstarted', reason: `\`${tool.command}\` would start ${LEFT_OUT}; name its test files there` };
      const words = mayChoose ? [...own.filter((word, at) => !isPath(word, at)), ...files] : own;
      const argv = [...words, '--reporter=tap', '--no-bail', ...withoutCoverage(root)];
      const env = { ...withPackageBins(root, job.env), TAP_SNAPSHOT: undefined };
      const reader = new TapReader();
      const log = (line: string): void => {
        job.log(line);
        reader.read(line);
      };
      const output = await launch(root, { env: call.env, argv }, { ...job, env, log });
      const cases = reader.report()?.cases;
      const { units, ...results } = resultsOf(tool, cases ?? [], output.lines);
      const run = await conclude(tool, output, cases && results, job);
      return run.ended === 'finished' && !run.probeFailure ? { ...run, units } : run;
    },
  };
  return tool;
}

/** Part of a suite never meets its thresholds. */
function withoutCoverage(root: string): string[] {
  const home = ancestors(root)
    .map((dir) => join(dir, 'node_modules', 'tap'))
    .find(statIfPresent);
  const isOld = home && majorOf(home) < FIRST_WITH_OWN_COVERAGE;
  return isOld ? ['--no-coverage'] : ['--disable-coverage', '--allow-empty-coverage'];
}

/** Each assertion is a test to tap. Their names are not their own, so they count for the outermost test of the file. */
function resultsOf(tool: ReportingTool, cases: readonly ReportedTest[], lines: readonly string[]): Results {
  const { root } = tool;
  const ofFiles = cases.filter(({ group }) => !group);
  const unitOf = (name: string): string => relativePosix(root, resolve(root, name));
  const byTest = indexBy(cases, ({ group, name }) => (group ? [`${group} > ${name}`.split(' > ', 2).join(' > ')] : []));
  const tests = [...byTest].flatMap(([key, own]) => {
    const [file = '', name = ''] = key.split(' > ');
    const telling = own.find(({ status }) => status === 'failed') ?? own.at(-1);
    const id = { unit: unitOf(file), name, file: resolve(root, file) };
    return telling ? resultOf(root, id, { ...telling, ms: undefined }) : [];
  });
  const faults = ofFiles.flatMap(({ name, status }) =>
    status === 'failed' ? faultOf(tool, explainLines(root, lines), resolve(root, name)) : [],
  );
  const units = ofFiles.map(({ name, ms = 0 }) => ({ unit: unitOf(name), ms, sparesByFile: true }));
  return { tests, faults, units };
}
