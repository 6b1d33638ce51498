import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { installedProgram } from '../installed.ts';
import { environmentFor } from '../prepared.ts';
import { readReply } from '../trial/answers.ts';

/** They make every start of Node or Python slow, which would flatter each ratio. */
const LEFT_OUT = /^(NODE_EXTRA_CA_CERTS|NODE_OPTIONS|PYTHONDONTWRITEBYTECODE|KEEPGREEN_TREE)$/;

const daemonSchema = z.object({ pid: z.number() });
const verdictSchema = z.object({ outcome: z.string(), text: z.string() });

/** A project with a state folder of its own, and the means to run programs in it. */
export class Rig {
  readonly base: string = realpathSync(mkdtempSync(join(tmpdir(), 'keepgreen-bench-')));
  readonly root: string;
  readonly env: Record<string, string | undefined>;
  readonly program: string = installedProgram();

  /** Without a `root`, the project is a new folder that `dispose` removes. */
  constructor(root?: string) {
    this.root = root ?? join(this.base, 'project');
    mkdirSync(this.root, { recursive: true });
    this.env = {
      ...Object.fromEntries(Object.entries(environmentFor(this.root)).filter(([name]) => !LEFT_OUT.test(name))),
      KEEPGREEN_HOME: join(this.base, 'state'),
      KEEPGREEN_DAEMON: '1',
    };
  }

  write(path: string, content: string): void {
    mkdirSync(dirname(join(this.root, path)), { recursive: true });
    writeFileSync(join(this.root, path), content);
  }

  /** Runs a program to its end, and gives its output. Throws if it fails, since a failure is often quick. */
  run([file = '', ...args]: readonly string[], { input = '', mayFail = false } = {}): string {
    const options = { cwd: this.root, env: this.env, input, maxBuffer: 1024 ** 3 };
    const { status, error, stdout, stderr } = spawnSync(file, args, { ...options, encoding: 'utf8' });
    if (status === 0 || (mayFail && status !== null)) return stdout;
    throw new Error(`${file} ${args.join(' ')}: ${error?.message ?? `${stdout}${stderr}`.slice(-1000)}`);
  }

  keepgreen(args: readonly string[], input?: unknown, { mayFail = false } = {}): string {
    return this.run([process.execPath, this.program, ...args], { input: JSON.stringify(input), mayFail });
  }

  /** Runs a command that gives a verdict, and insists that tests ran and the change was kept. */
  keep([command = '', ...args]: readonly string[], input?: unknown): void {
    const verdict = verdictSchema.parse(JSON.parse(this.keepgreen([command, '--json', ...args], input)));
    if (verdict.outcome !== 'kept') throw new Error(`expected a kept change, got: ${verdict.text}`);
  }

  /** Gives what the model would read. */
  hook(event: string, fields: object): string {
    const common = { hook_event_name: event, session_id: 'bench', cwd: this.root };
    return readReply(this.keepgreen(['hook', 'claude-code'], { ...common, ...fields }));
  }

  /** Starts the daemon if need be, and gives its process id. */
  daemon(): number {
    return daemonSchema.parse(JSON.parse(this.keepgreen(['daemon', 'start', '--json']))).pid;
  }

  dispose(): void {
    this.keepgreen(['daemon', 'stop']);
    rmSync(this.base, { recursive: true, force: true, maxRetries: 5 });
  }
}
