import * as fs from 'node:fs';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { GENERATED } from '../../scripts/package/generated.ts';
import { createProject } from '../support/project.ts';

const readJson = (path) => JSON.parse(fs.readFileSync(path, 'utf8'));

test.each(Object.keys(GENERATED))('%s is current (npm run generate writes it)', (path) => {
  expect(readJson(path)).toEqual(JSON.parse(JSON.stringify(GENERATED[path])));
});

test('the plugin has the version of the package', () => {
  expect(readJson('.claude-plugin/plugin.json').version).toBe(readJson('package.json').version);
});

test('a plugin that cannot be built says so at the start of each session, and tries at no other time', async () => {
  const plugin = createProject({ 'build.sh': 'echo try >> "$TRIES"; echo no registry; exit 1' });
  plugin.write('package.json', JSON.stringify({ scripts: { prepare: 'sh build.sh' } }));
  fs.cpSync('.claude-plugin', plugin.path('.claude-plugin'), { recursive: true });
  const answerTo = async (hook_event_name) => {
    const options = { input: JSON.stringify({ hook_event_name }), env: { TRIES: plugin.path('tries') } };
    return (await execa(process.execPath, [plugin.path('.claude-plugin/launch.cjs')], options)).stdout;
  };
  expect(JSON.parse(await answerTo('SessionStart')).systemMessage).toContain(plugin.path('build.log'));
  expect(plugin.read('build.log')).toContain('no registry');
  expect(await answerTo('PreToolUse')).toBe('');
  expect(await answerTo('SessionStart')).toContain('no edit is tested');
  expect(plugin.read('tries')).toBe('try\ntry\n');
});
