import { startDaemon, stopDaemon } from '../../daemon/client/control.ts';
import { endBackgroundWork } from '../../gate/operations/pause.ts';
import { Rejection } from '../../system/rejection.ts';
import { type Command, EXIT, type Invocation, print } from '../command.ts';

const NOT_STARTED = 1;
const STOP_TEXTS = {
  none: '',
  stopped: 'The daemon has stopped.',
  finishing: 'The daemon will stop once its calls are answered.',
};

export const DAEMON_COMMAND: Command = {
  name: 'daemon',
  usage: 'start|stop',
  summary: "Start this project's daemon ahead of the first call, or stop it with its test runners",
  example: 'keepgreen daemon stop',
  maxArgs: 1,
  run(invocation) {
    if (invocation.args[0] === 'start') return start(invocation);
    if (invocation.args[0] === 'stop') return stop(invocation);
    throw new Rejection('daemon needs "start" or "stop".');
  },
};

async function start(invocation: Invocation): Promise<number> {
  const state = await startDaemon(invocation.context);
  if (state.running) {
    return print(invocation, state, `The daemon is running: process ${state.pid}, version ${state.version}.`);
  }
  const why = state.switchedOff ? 'is switched off here' : `could not start: ${state.failure ?? 'it left at once'}`;
  print(invocation, state, `The daemon ${why}. Calls are served without it.`);
  return state.switchedOff ? EXIT.ok : NOT_STARTED;
}

async function stop(invocation: Invocation): Promise<number> {
  const daemon = await stopProcesses(invocation);
  return print(invocation, { daemon }, STOP_TEXTS[daemon]);
}

/** Ends the project's daemon and its workers. Gives what became of the daemon. */
export async function stopProcesses({ context }: Invocation): ReturnType<typeof stopDaemon> {
  const daemon = await stopDaemon(context);
  await endBackgroundWork(context);
  return daemon;
}
