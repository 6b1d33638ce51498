import { type Exit, type Program, runProgram, type Started, startProgram, type Watch } from '../../system/process.ts';
import { TREE_MARK } from '../../system/process-tree.ts';
import type { WarmProcess } from '../runner.ts';

/** See keepgreen_server.py. */
const EXIT_MARK = '\0keepgreen-exit ';
/** Variables that differ from call to call, and mean nothing to an import. */
const VOLATILE = /^(_|PWD|OLDPWD|SHLVL|KEEPGREEN_\w+)$/;

/**
 * Runs the probe in a fork of a warm server, which is started anew when its environment or `setup` changed.
 * While the server is busy, the probe runs cold.
 */
export async function runWarm(
  probe: Program,
  setup: string,
  warmProcesses: Map<string, WarmProcess>,
  watch: Required<Watch>,
): Promise<Exit> {
  const name = `python ${probe.cwd}`;
  const lasting = Object.entries(probe.env).filter(([variable]) => !VOLATILE.test(variable));
  const identity = JSON.stringify([probe.file, lasting.toSorted(), setup]);
  const known = warmProcesses.get(name);
  if (known instanceof Server && known.busy) return runProgram(probe, watch);
  const server = known instanceof Server && known.identity === identity ? known : new Server(identity);
  warmProcesses.set(name, server);
  const [exit] = await Promise.all([server.run(probe, watch), known !== server && known?.stop()]);
  return exit;
}

class Server implements WarmProcess {
  readonly identity: string;
  #process: Started | undefined;
  #onLine: Watch['onLine'];
  #onExit: ((exit: Exit) => void) | undefined;

  constructor(identity: string) {
    this.identity = identity;
  }

  get busy(): boolean {
    return this.#onExit !== undefined;
  }

  async run(probe: Program, { signal, onLine }: Required<Watch>): Promise<Exit> {
    if (signal.aborted) return { ended: 'aborted' };
    // The server goes too: it carries the mark by which all that the tests started is found.
    const abort = (): void => void this.stop();
    signal.addEventListener('abort', abort);
    this.#onLine = onLine;
    const exit = await new Promise<Exit>((resolve) => {
      this.#onExit = resolve;
      if (this.#process) this.#process.send(`${JSON.stringify(variablesOf(probe))}\n`);
      else this.#start(probe);
    });
    signal.removeEventListener('abort', abort);
    this.#onLine = this.#onExit = undefined;
    return exit;
  }

  async stop(): Promise<void> {
    await this.#process?.stop();
  }

  #start(probe: Program): void {
    const onLine: Watch['onLine'] = (line, stream) => {
      const [text = '', code] = line.split(EXIT_MARK);
      if (text || code === undefined) this.#onLine?.(text, stream);
      if (code !== undefined) this.#onExit?.({ ended: 'exited', code: Number(code) });
    };
    const started = startProgram({ ...probe, args: [...probe.args, '--serve'] }, { onLine });
    this.#process = started;
    void started.exit.then(async (exit) => {
      // A server that died may have left a run behind.
      await started.stop();
      this.#process = undefined;
      this.#onExit?.(exit);
    });
  }
}

function variablesOf({ env }: Program): Program['env'] {
  const isSent = (variable: string): boolean => VOLATILE.test(variable) && ![TREE_MARK, 'PWD'].includes(variable);
  return Object.fromEntries(Object.entries(env).filter(([variable]) => isSent(variable)));
}
