// A slow stop in the real Claude Code and pi, in sessions that stay open.

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { servedGroups } from '../../src/harnesses/claude-code/wiring.ts';
import { openClaudeCode } from '../support/claude-code.ts';
import { openPi } from '../support/pi.ts';
import { harnessProject, keepgreen, PACKAGE } from './support.ts';

const PATIENT = { timeout: 90_000, interval: 100 };
/** It passes until the agent ends its turn. Then it waits for `go`, and fails if the agent has written "late". */
const suiteIn = (outside) => `test -f ${outside('stopping')} || exit 0
until test -f ${outside('go')}; do sleep 0.1; done
! grep -s late new.txt
`;

const HARNESSES = {
  'Claude Code': {
    open: openClaudeCode,
    write: (project, name, content) => ({ name: 'Write', input: { file_path: project.path(name), content } }),
  },
  pi: {
    open: (session) => openPi({ ...session, release: 'current', extension: join(PACKAGE, 'dist/hooks/gate.js') }),
    write: (_, path, content) => ({ name: 'write', input: { path, content } }),
  },
};

describe.each(Object.entries(HARNESSES))('%s', (_, { open, write }) => {
  async function slowStop(text, laterSteps = () => []) {
    const settings = JSON.stringify({ hooks: servedGroups(keepgreen('hook claude-code'), { trustedOnly: false }) });
    const project = harnessProject({ '.claude/settings.json': settings }, { timeoutSeconds: 120 });
    project.write('check.sh', suiteIn(project.outside));
    const endTurn = () => {
      project.write(project.outside('stopping'), '');
      // So that the edit's own pass does not stand for the stop.
      project.write('a.txt', 'saved by the person');
      return 'Done.';
    };
    const script = [write(project, 'new.txt', text), endTurn, ...laterSteps(project)];
    const session = await open({ ...project.session, script });
    session.say('go');
    await expect.poll(session.output, PATIENT).toContain('keepgreen: still running sh check.sh');
    return { project, session };
  }

  test('the person is told what still runs, and the agent is woken when that fails', async () => {
    const { project, session } = await slowStop('late');
    project.write(project.outside('go'), '');
    await expect.poll(() => session.told().join(), PATIENT).toMatch(/NOT DONE: your changes leave/);
  });

  test('the person hears how it ended', async () => {
    const { project, session } = await slowStop('fine');
    project.write(project.outside('go'), '');
    await expect.poll(session.output, PATIENT).toContain('sh check.sh passes');
  });

  test("the agent's next edit does not wait for it, and the next stop takes its work up", async () => {
    const { project, session } = await slowStop('late', (project) => [
      write(project, 'other.txt', 'fine'),
      () => {
        for (const name of ['stopping', 'go']) project.write(project.outside(name), '');
        project.write('a.txt', 'saved again');
        return 'Done.';
      },
    ]);
    rmSync(project.outside('stopping'));
    session.say('go on');
    await expect.poll(() => session.told().join('\n'), PATIENT).toMatch(/KEPT[\s\S]*KEPT[\s\S]*NOT DONE/);
  });
});
