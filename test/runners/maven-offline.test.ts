import { mkdirSync, renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { offlineIfBuilt } from '../../src/runners/maven/offline.ts';
import { findProject } from '../../src/runners/maven/project.ts';
import { createProject } from '../support/project.ts';
import { createJob, viewOf } from '../support/runner.ts';

const PASSED = { ended: 'finished', tests: [{ unit: '.', name: 'CartTest#adds', status: 'passed' }], faults: [] };
const failed = (places) => ({ ended: 'finished', tests: [], faults: [{ unit: '.', message: 'failed', places }] });

function open() {
  const project = createProject({ 'pom.xml': '<project><version>1</version></project>', 'target/classes/a': '' });
  const job = createJob();
  /** Tells how Maven was started each time. */
  const starts = async ({ isPart = true, offline = PASSED } = {}) => {
    const seen = [];
    await offlineIfBuilt(findProject(project.root, viewOf(project)), isPart, job, async (flags) => {
      seen.push(flags[0] ?? 'online');
      return flags.length > 0 ? offline : PASSED;
    });
    return seen.join(' ');
  };
  return { ...project, starts };
}

test('a part runs offline once the same POM was built into the same folder, and a whole run never does', async () => {
  const { starts, replace, path } = open();
  expect([await starts(), await starts(), await starts({ isPart: false })]).toEqual(['online', '--offline', 'online']);
  replace('pom.xml', '1', '2');
  expect([await starts(), await starts()]).toEqual(['online', '--offline']);
  renameSync(path('target'), path('gone'));
  mkdirSync(path('target'));
  expect(await starts()).toBe('online');
});

test('a build that fails offline at no place in the code runs online from then on', async () => {
  const { starts } = open();
  await starts();
  expect(await starts({ offline: failed([{ file: 'Cart.java', line: 1 }]) })).toBe('--offline');
  expect([await starts({ offline: failed([]) }), await starts()]).toEqual(['--offline online', 'online']);
});
