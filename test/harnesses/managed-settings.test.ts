// An administrator's folder is the machine's own, so its files are played here.

import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { isSandboxed } from '../../src/harnesses/claude-code/sandbox.ts';
import { temporaryFolder } from '../support/project.ts';

const managed = vi.hoisted(() => ({ folder: '', dropIns: {} }));

vi.mock('../../src/system/files.ts', async (importOriginal) => {
  const inFolder = (name) => join(managed.folder, 'managed-settings.d', name);
  return {
    ...(await importOriginal()),
    entriesOf: (dir) => (dir === inFolder('') ? Object.keys(managed.dropIns).map((name) => ({ name })) : []),
    readText(path) {
      const [, enabled] = Object.entries(managed.dropIns).find(([name]) => path.endsWith(inFolder(name))) ?? [];
      return JSON.stringify({ sandbox: { enabled } });
    },
  };
});

test.each([
  ['linux', '/etc/claude-code'],
  ['darwin', '/Library/Application Support/ClaudeCode'],
  ['win32', 'C:\\Program Files\\ClaudeCode'],
])("on %s, the last of an administrator's drop-in files says whether there is a sandbox", (platform, folder) => {
  const project = temporaryFolder();
  const spy = vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
  onTestFinished(() => spy.mockRestore());
  const isOnWith = (dropIns) => {
    Object.assign(managed, { folder, dropIns });
    return isSandboxed(project, { HOME: project });
  };
  expect(isOnWith({ '20-team.json': true, '10-base.json': false, '30-old.bak': false })).toBe(true);
  expect(isOnWith({ '20-team.json': false, '10-base.json': true })).toBe(false);
});
