import type { Ecosystem } from '../ecosystem.ts';

export const bazel: Ecosystem = {
  name: 'bazel',
  manifests: ['MODULE.bazel', 'WORKSPACE.bazel', 'WORKSPACE'],
  code: /(?:\.bzl|\.bazel|[/\\]BUILD|[/\\]WORKSPACE)$/,
  lockFiles: ['MODULE.bazel.lock'],
};
