import { doctor, init, trust, uninstall } from '../../setup/commands.ts';
import { harnessNames } from '../../setup/survey.ts';
import type { Command } from '../command.ts';

const PLAN_OPTIONS: Command['options'] = {
  yes: { type: 'boolean', help: 'Go ahead without asking' },
  'dry-run': { type: 'boolean', help: 'Show what would change, and stop' },
  user: { type: 'boolean', help: 'For your user, in place of this project: tests run only in projects that you trust' },
  harness: { type: 'string', help: `Only these harnesses, with commas between (${harnessNames()})` },
};

export const SETUP_COMMANDS: Command[] = [
  {
    name: 'init',
    summary: 'Switch the gate on in the harnesses that you have, and run the tests once',
    example: 'keepgreen init --harness claude-code --yes',
    options: PLAN_OPTIONS,
    run: init,
  },
  {
    name: 'uninstall',
    summary: 'Take out what init put in',
    example: 'keepgreen uninstall --dry-run',
    options: PLAN_OPTIONS,
    run: uninstall,
  },
  {
    name: 'trust',
    summary: "Let keepgreen run this project's tests, and accept an agent's change to how they run",
    example: 'keepgreen trust',
    options: { revoke: { type: 'boolean', help: 'Stop trusting this project' } },
    run: trust,
  },
  {
    name: 'doctor',
    summary: 'Check the wiring, the tests and the daemon, and give the fix for each fault',
    example: 'keepgreen doctor',
    run: doctor,
  },
];
