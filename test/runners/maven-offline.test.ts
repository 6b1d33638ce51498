import { mkdirSync, renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { offlineIfBuilt } from '../../src/runners/maven/offline.ts';
import { findProject } from '../../src/runners/maven/project.ts';
import { createProject } from '../support/project.ts';
import { createJob, viewOf } from '../support/runner.ts';

const PASSED = { ended: 'finished', tests: [{ unit: '.', name: 'CartTest#adds', status: 'passed' }], faults: [] };
const [ALL, PART] = [{ kind: 'all' }, { kind: 'units', units: ['.'] }];
const failed = (places) => ({ ended: 'finished', tests: [], faults: [{ unit: '.', message: 'failed', places }] });

function open() {
  const project = createProject({ 'pom.xml': '<project><version>1</version></project>', 'target/classes/a': '' });
  const job = createJob();
  /** Tells how Maven was started each time. */
  const starts = async (scope, offline = PASSED) => {
    const seen = [];
    await offlineIfBuilt(findProject(project.root, viewOf(project)), scope, job, async (flags) => {
      seen.push(flags[0] ?? 'online');
      return flags.length > 0 ? offline : PASSED;
    });
    return seen.join(' ');
  };
  return { ...project, starts };
}

test('a part runs offline once a whole run has built the same POM into the same folder', async () => {
  const { starts, replace, path } = open();
  expect([await starts(PART), await starts(PART), await starts(ALL)]).toEqual(['online', 'online', 'online']);
  expect([await starts(PART), await starts(ALL)]).toEqual(['--offline', 'online']);
  replace('pom.xml', '1', '2');
  expect([await starts(PART), await starts(ALL), await starts(PART)]).toEqual(['online', 'online', '--offline']);
  renameSync(path('target'), path('gone'));
  mkdirSync(path('target'));
  expect(await starts(PART)).toBe('online');
});

test('a build that fails offline at no place in the code is run online', async () => {
  const { starts } = open();
  await starts(ALL);
  expect(await starts(PART, failed([{ file: 'Cart.java', line: 1 }]))).toBe('--offline');
  expect([await starts(PART, failed([])), await starts(PART)]).toEqual(['--offline online', 'online']);
});
