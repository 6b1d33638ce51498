import { endPause, pause } from '../../gate/operations/pause.ts';
import { type Command, print } from '../command.ts';
import { refuseAgent } from '../person-only.ts';

export const PAUSE_COMMAND: Command = {
  name: 'pause',
  summary: "Hold all of keepgreen's runs in this project, so that you have its tests to yourself",
  example: 'keepgreen pause --end',
  options: { end: { type: 'boolean', help: 'Let it run tests and checks again' } },
  async run(invocation) {
    const { context, options } = invocation;
    refuseAgent(invocation, 'pause');
    if (options.end) {
      endPause(context);
      return print(invocation, { paused: false }, 'keepgreen runs tests and checks again.');
    }
    await pause(context);
    return print(
      invocation,
      { paused: true },
      'Nothing is running. Edits stay unverified until: keepgreen pause --end',
    );
  },
};
