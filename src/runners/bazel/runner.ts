// A unit is a target, and a test target counts as one test.

import { basename, join } from 'node:path';
import { typed } from '../../commands/syntax.ts';
import type { ProjectView, Runner, Suite } from '../runner.ts';
import { callOf, ownCall } from '../shared/own-call.ts';
import { bazel as ecosystem } from './ecosystem.ts';
import { outline } from './outline.ts';
import { OUTPUT_BASE_OF_COPY, projectOf } from './project.ts';
import { selectTargets } from './queries.ts';
import { runTargets } from './run.ts';

export const bazel: Runner = {
  ...ecosystem,
  sources: ecosystem.code,
  isCalledBy: isBazelCall,
  detect,
  envInCopy: ({ cache }) => ({ [OUTPUT_BASE_OF_COPY]: join(cache, 'bazel') }),
};

function detect(root: string, view: ProjectView): Suite[] {
  const isWorkspace = ecosystem.manifests.some((name) => view.read(join(root, name)) !== undefined);
  const call = isWorkspace ? ownCall(root, view, ['bazel', 'test', '//...'], isBazelCall) : undefined;
  if (!call) return [];
  const project = projectOf(root, view, call);
  const command = typed(call);
  return [
    {
      runner: 'bazel',
      root,
      command,
      definition: command,
      outline,
      select: (changed, job) => selectTargets(project, changed, job),
      run: (scope, job) => runTargets(project, scope, job),
    },
  ];
}

function isBazelCall(argv: readonly string[]): boolean {
  return callOf(basename(argv[0] ?? '') === 'bazelisk' ? 'bazelisk' : 'bazel')(argv);
}
