// minitest writes no report, so a probe does: see keepgreen_minitest.rb.

import { existsSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { type SimpleCommand, typed } from '../../commands/syntax.ts';
import { probePath } from '../../system/installation.ts';
import { relativePosix } from '../../system/paths.ts';
import { conclude, launch, readJUnitIn, reportFolder, resultOf } from '../reporting/run.ts';
import { type ReportingTool, unitOfFile } from '../reporting/tool.ts';
import type { ProjectView } from '../runner.ts';
import { runPlain } from '../shared/whole.ts';
import { CONFIGURATION } from './ecosystem.ts';

export const MINITEST_FILE: RegExp = /(_(test|spec)|[/\\](test|spec)_(?!helper)\w+)\.rb$/;

const EVERY_FILE = 'Dir["test/**/{*_test,test_*}.rb"].sort.each { |file| require File.expand_path(file) }';

export function isMinitestCall(argv: readonly string[]): boolean {
  return /^(bundle exec |(\.\/)?bin\/)?(rake|rails) test( |$)/.test(argv.join(' '));
}

export function minitestCall(root: string, view: ProjectView): [string, ...string[]] {
  if (view.read(join(root, 'config', 'application.rb')) !== undefined) return ['rails', 'test'];
  const hasTask = /TestTask|Hoe\b|task[ (]+:?test\b/.test(view.read(join(root, 'Rakefile')) ?? '');
  return hasTask ? ['rake', 'test'] : ['ruby', '-Ilib', '-Itest', '-e', EVERY_FILE];
}

export function minitest(root: string, view: ProjectView, call: SimpleCommand): ReportingTool {
  const unitOf = unitOfFile(root, new RegExp(`^(test|spec)(?=/).*${MINITEST_FILE.source}`));
  const tool: ReportingTool = {
    root,
    view,
    command: typed(call),
    configuration: CONFIGURATION,
    unitOf,
    async start({ only, without }, job) {
      const folder = reportFolder(job);
      const isLeftOut = (unit: string): boolean => without.includes(unit) || (!!only && !only.includes(unit));
      const skipped = view
        .files(root)
        .flatMap(({ path }) => unitOf(path) ?? [])
        .filter(isLeftOut);
      writeFileSync(join(folder, 'skipped'), skipped.map((unit) => join(root, unit)).join('\n'));
      const { RUBYLIB, RUBYOPT = '' } = { ...job.env, ...call.env };
      const env = {
        ...call.env,
        RUBYLIB: [RUBYLIB, probePath('')].filter(Boolean).join(delimiter),
        RUBYOPT: `${RUBYOPT} -rkeepgreen_minitest`,
        KEEPGREEN_MINITEST: folder,
        // Spring would run the tests in a process that is older than the probe.
        DISABLE_SPRING: '1',
      };
      const output = await launch(root, { ...call, env }, job);
      const tests = readJUnitIn(folder)?.map((entry) => {
        const file = resolve(root, entry.file ?? '');
        return resultOf(root, { unit: relativePosix(root, file), name: `${entry.group}#${entry.name}`, file }, entry);
      });
      const hasPassed = output.exit.ended === 'exited' && output.exit.code === 0;
      if (hasPassed && !existsSync(join(folder, 'loaded')))
        return skipped.length > 0 && only
          ? { ended: 'finished', tests: [], faults: [] }
          : runPlain(tool, 'the tests do not use minitest', job);
      return conclude(tool, output, tests && { tests, faults: [] }, job);
    },
  };
  return tool;
}
