import { mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { locate } from '../../src/workspace/root.ts';
import { temporaryFolder } from '../support/project.ts';

test('a folder that another call makes while it is being located is found', () => {
  const path = join(temporaryFolder(), 'state');
  const { native } = realpathSync;
  const spy = vi.spyOn(realpathSync, 'native').mockImplementationOnce((wanted) => {
    try {
      return native(wanted);
    } finally {
      mkdirSync(path);
    }
  });
  onTestFinished(() => spy.mockRestore());
  expect(locate(path)).toBe(path);
});
