import { javascript } from '../../../src/runners/javascript/runner.ts';
import { createProject } from '../../support/project.ts';
import { createJob, viewOf } from '../../support/runner.ts';

/** How a test file of each tool gets `describe`, `it`, its hooks and `assert`. It takes one line. */
export const HEADS = {
  vitest:
    "import assert from 'node:assert/strict'; import { beforeAll, afterAll, describe, expect, it } from 'vitest';",
  jest: "const assert = require('node:assert/strict');",
  mocha: "const assert = require('node:assert/strict'); const beforeAll = before, afterAll = after;",
  'node --test':
    "const assert = require('node:assert/strict'); const { before: beforeAll, after: afterAll, describe, it } = require('node:test');",
};

/** A package whose `test` script is `script`, or whose scripts are. */
export function createPackage(script, files = {}, settings = {}) {
  const scripts = typeof script === 'string' ? { test: script } : script;
  const project = createProject({ 'package.json': JSON.stringify({ name: 'shop', scripts }), ...files });
  const detect = (dir = '.') => javascript.detect(project.path(dir), viewOf(project, settings));
  return {
    ...project,
    detect,
    run: (scope = { kind: 'all' }, job = {}) => detect()[0].run(scope, createJob(job)),
  };
}

export const statuses = ({ tests }) => Object.fromEntries(tests.map(({ name, status }) => [name, status]));
