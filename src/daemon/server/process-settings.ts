import { stopWarm, type WarmProcesses } from '../../runners/shared/warm-process.ts';
import type { CallRequest } from '../protocol.ts';

/** What `os.homedir()` and `os.tmpdir()` read. The rest of a caller's environment travels with its call. */
const SHARED_VARIABLES = ['HOME', 'USERPROFILE', 'TMPDIR', 'TMP', 'TEMP'];

/** What all the calls in one process have to share: the umask, a few variables, and the warm runners. */
export class ProcessSettings {
  readonly warmProcesses: WarmProcesses = new Map();
  private key = '';

  suits(call: CallRequest): boolean {
    return keyOf(call) === this.key;
  }

  /** Only while no call that it does not suit is under way. */
  async adopt(call: CallRequest): Promise<void> {
    if (this.suits(call)) return;
    this.key = keyOf(call);
    process.umask(call.umask);
    for (const name of SHARED_VARIABLES) {
      if (call.env[name] === undefined) delete process.env[name];
      else process.env[name] = call.env[name];
    }
    // They have inherited the old umask.
    await stopWarm(this.warmProcesses);
  }
}

function keyOf({ umask, env }: CallRequest): string {
  return JSON.stringify([umask, ...SHARED_VARIABLES.map((name) => env[name])]);
}
