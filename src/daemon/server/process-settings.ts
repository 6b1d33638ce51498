import type { Resident } from '../../runners/runner.ts';
import type { CallRequest } from '../protocol.ts';

/** What `os.homedir()` and `os.tmpdir()` read. The rest of a caller's environment travels with its call. */
const SHARED_VARIABLES = ['HOME', 'USERPROFILE', 'TMPDIR', 'TMP', 'TEMP'];

/** What all the calls in one process have to share: the umask, a few variables, and the warm runners. */
export class Household {
  readonly residents = new Map<string, Resident>();
  private habits = '';

  suits(call: CallRequest): boolean {
    return habitsOf(call) === this.habits;
  }

  /** Only while no call that it does not suit is under way. */
  async adopt(call: CallRequest): Promise<void> {
    if (this.suits(call)) return;
    this.habits = habitsOf(call);
    process.umask(call.umask);
    for (const name of SHARED_VARIABLES) {
      if (call.env[name] === undefined) delete process.env[name];
      else process.env[name] = call.env[name];
    }
    // They have inherited the old umask.
    await this.stopResidents();
  }

  async stopResidents(): Promise<void> {
    const leaving = [...this.residents.values()];
    this.residents.clear();
    await Promise.allSettled(leaving.map((resident) => resident.stop()));
  }
}

function habitsOf({ umask, env }: CallRequest): string {
  return JSON.stringify([umask, ...SHARED_VARIABLES.map((name) => env[name])]);
}
