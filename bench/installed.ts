import { onExit } from 'signal-exit';
import { installPackage } from '../scripts/package/install.ts';

let program: string | undefined;

/** The program of the current build, packed and installed as a user would. It is removed when this process ends. */
export function installedProgram(): string {
  if (program === undefined) {
    const installation = installPackage();
    // Other handlers still need it to stop their daemons.
    onExit(installation.remove, { alwaysLast: true });
    program = installation.program;
  }
  return program;
}
