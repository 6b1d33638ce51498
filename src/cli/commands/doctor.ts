import { paintFor } from '../../report/paint.ts';
import { count } from '../../report/text.ts';
import { diagnose } from '../../setup/doctor.ts';
import { describeFinding } from '../../setup/sentences.ts';
import { type Command, EXIT, type Invocation, print } from '../command.ts';
import { say } from '../init/dialogue.ts';

const FAULTY = 1;

export const DOCTOR_COMMAND: Command = {
  name: 'doctor',
  summary: 'Check the wiring, the tests, the checks and the daemon, and give the fix for each fault',
  example: 'keepgreen doctor',
  showsProgress: true,
  run: doctor,
};

async function doctor(invocation: Invocation): Promise<number> {
  // A terminal shows the progress.
  if (!invocation.terminal.isInteractive)
    say(invocation, 'Running the tests and checks once. This takes as long as they do.\n');
  const findings = await diagnose(invocation.context);
  const faults = findings.filter(({ fix }) => fix).length;
  const total = faults > 0 ? `${count(faults, 'fault')} found.` : 'All is well.';
  const lines = findings.map((finding) => describeFinding(finding, paintFor(invocation.terminal)));
  print(invocation, { faults, findings }, [...lines, '', total].join('\n'));
  return faults > 0 ? FAULTY : EXIT.ok;
}
