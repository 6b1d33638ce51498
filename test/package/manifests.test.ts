import * as fs from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { GENERATED } from '../../scripts/package/generated.ts';
import { temporaryFolder } from '../support/project.ts';

const readJson = (path) => JSON.parse(fs.readFileSync(path, 'utf8'));

test.each(Object.keys(GENERATED))('%s is current (npm run generate writes it)', (path) => {
  expect(readJson(path)).toEqual(JSON.parse(JSON.stringify(GENERATED[path])));
});

test('the plugin has the version of the package', () => {
  expect(readJson('.claude-plugin/plugin.json').version).toBe(readJson('package.json').version);
});

test('a plugin that is not built says so at the start of a session, and is silent after that', async () => {
  const launcher = join(temporaryFolder(), '.claude-plugin/launch.cjs');
  fs.cpSync('.claude-plugin/launch.cjs', launcher);
  const answerTo = async (hook_event_name) =>
    (await execa(process.execPath, [launcher], { input: JSON.stringify({ hook_event_name }) })).stdout;
  expect(JSON.parse(await answerTo('SessionStart')).systemMessage).toContain('not built');
  expect(await answerTo('PreToolUse')).toBe('');
});
