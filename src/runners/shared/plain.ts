import { shellScript } from '../../system/process.ts';
import type { Job, ProjectView, Run } from '../runner.ts';
import { runWhole } from './whole.ts';

export interface PlainCommand {
  root: string;
  view: ProjectView;
  /** As a person would type it. */
  command: string;
}

/** Judges a project's own command as a whole, when we could not look into its tool. */
export async function runPlain({ root, view, command }: PlainCommand, probeFailure: string, job: Job): Promise<Run> {
  if (view.files(root).some(({ path }) => view.excludes(path))) {
    const reason = `${probeFailure}, and \`${command}\` would start what excludeTests leaves out; set a testCommand`;
    return { ended: 'unstarted', reason };
  }
  const run = await runWhole({ name: command, cwd: root, ...shellScript(command) }, job);
  return run.ended === 'unstarted' ? run : { ...run, probeFailure };
}
