import { listChecks } from '../../gate/operations/try-checks.ts';
import { joinLines } from '../../report/text.ts';
import { requireProject } from '../../setup/installed.ts';
import { describeChecks, describeSuites, shorten } from '../../setup/sentences.ts';
import { findSuites } from '../../setup/suites.ts';
import { pinnedEntries, releasePins } from '../../workspace/state/pins.ts';
import { mayRunUnsandboxed, setTrusted, setUnsandboxed } from '../../workspace/workspace.ts';
import { type Command, type Invocation, print } from '../command.ts';
import { refuseAgent } from '../person-only.ts';

export const TRUST_COMMAND: Command = {
  name: 'trust',
  summary: "Let keepgreen run this project's tests, and accept an agent's change to how they run",
  example: 'keepgreen trust',
  options: {
    revoke: { type: 'boolean', help: 'Stop trusting this project' },
    unsandboxed: {
      type: 'boolean',
      help: "Run its tests and checks with your rights, even if the agent's shell is sandboxed",
    },
  },
  run: trust,
};

async function trust(invocation: Invocation): Promise<number> {
  const { context, options } = invocation;
  const { blobs, here } = context;
  refuseAgent(invocation, 'trust');
  requireProject(context);
  if (options.revoke) {
    setTrusted(here, false);
    setUnsandboxed(here, false);
    return print(
      invocation,
      { root: here.root, trusted: false },
      `A per-user install now runs no tests in ${here.root}`,
    );
  }
  const accepted = [...pinnedEntries(here, blobs).keys()];
  releasePins(here);
  const found = await findSuites(context);
  setTrusted(here, true);
  if (options.unsandboxed) setUnsandboxed(here, true);
  const text = joinLines(
    `Trusted ${here.root}`,
    mayRunUnsandboxed(here) && "Its tests and checks run outside any agent's sandbox, until: keepgreen trust --revoke",
    ...accepted.map((path) => `Accepted the agent's change to ${shorten(context, path)}.`),
    describeSuites(context, found),
    describeChecks(context, await listChecks(context)),
  );
  return print(invocation, { root: here.root, trusted: true, accepted }, text);
}
