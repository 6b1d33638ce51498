import { chmodSync } from 'node:fs';
import { delimiter } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runCheck } from '../../src/checks/run.ts';
import { command } from '../../src/checks/tools/command.ts';
import { Launcher } from '../../src/system/launcher.ts';
import { createProject, temporaryFolder } from '../support/project.ts';

test('on Windows, cmd.exe gets the command alone, and both its outputs are read', async () => {
  const { root, path } = createProject({
    'cmd.exe': '#!/bin/sh\necho "a.txt:1: $*"\necho "a.txt:2: two" >&2\nexit 1\n',
    'a.txt': '',
  });
  chmodSync(path('cmd.exe'), 0o755);
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  onTestFinished(() => platform.mockRestore());
  const { diagnostics } = await runCheck(
    { checker: command, tool: 'lint', dir: root, program: ['lint'], args: ['src'] },
    {
      view: { top: root, read: () => undefined, files: () => [] },
      top: root,
      pathOf: (file) => file,
      cache: temporaryFolder(),
      env: { PATH: [root, process.env.PATH].join(delimiter) },
      launcher: new Launcher({ folder: temporaryFolder(), graceMs: 0 }),
      mask: (text) => text,
      signal: new AbortController().signal,
    },
  );
  expect(diagnostics.map(({ message }) => message)).toEqual([expect.stringMatching(/ \/c "lint src"$/), 'two']);
});
