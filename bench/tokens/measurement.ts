import { stripVTControlCharacters } from 'node:util';
import { execa } from 'execa';
import { parseRequests } from '../../src/edits/request.ts';
import type { Verdict } from '../../src/index.ts';
import { openContext } from '../../src/sessions/context.ts';
import { runProgram, shellScript } from '../../src/system/process.ts';
import { reverse } from '../../src/workspace/entry.ts';
import { writeFiles } from '../../src/workspace/writing/disk.ts';
import { planChange } from '../../src/workspace/writing/planning.ts';
import type { Sandbox } from './sandbox.ts';
import type { Scenario } from './scenarios.ts';
import { countTokens } from './tokenizer.ts';

/** The quietest settings of each runner that still say why a test failed. */
const QUIET_FLAGS: Record<string, string> = {
  pytest: '-q --tb=short',
  unittest: '-q',
  vitest: '--reporter=dot --silent',
  jest: '--silent --noStackTrace',
  mocha: '--reporter dot',
  node: '--test-reporter=dot',
  cargo: '-q',
  maven: '-q',
  make: '-s',
};

export interface Measurement {
  verdict: Verdict;
  tokens: { raw: number; quiet: number; ours: number };
}

/** Sends a change through the gate, then makes it behind the gate's back and runs the tests as an agent would. */
export async function measure(
  sandbox: Sandbox,
  { runner, command }: { runner: string; command: string },
  change: Scenario['change'] | string,
): Promise<Measurement> {
  const { root: cwd, env } = sandbox;
  const { blobs, changeId } = openContext({ cwd, env });
  const files = planChange(blobs, parseRequests(change), cwd);
  // A new agent each time, so that no verdict mentions the shelf of the one before.
  const verdict = await apply(sandbox, changeId, typeof change === 'string' ? change : JSON.stringify(change));
  if (verdict.outcome === 'reverted') writeFiles(blobs, files);
  const raw = await outputOf(sandbox, command);
  const flags = QUIET_FLAGS[runner];
  const quiet = flags ? await outputOf(sandbox, `${command}${command.startsWith('npm ') ? ' --' : ''} ${flags}`) : raw;
  writeFiles(blobs, reverse(files));
  return { verdict, tokens: { raw: countTokens(raw), quiet: countTokens(quiet), ours: countTokens(verdict.text) } };
}

async function apply({ root, env }: Sandbox, session: string, input: string): Promise<Verdict> {
  const options = { cwd: root, env, extendEnv: false, input, reject: false };
  const { stdout, stderr } = await execa('keepgreen', ['apply', '--json', '--session', session], options);
  if (!stdout) throw new Error(`keepgreen apply gave no verdict: ${stderr}`);
  return JSON.parse(stdout) as Verdict;
}

/** Both streams, without colour. */
export async function outputOf({ root, env }: Sandbox, command: string): Promise<string> {
  const lines: string[] = [];
  await runProgram({ ...shellScript(command), cwd: root, env }, { onLine: (line) => lines.push(line) });
  return stripVTControlCharacters(lines.join('\n'));
}
