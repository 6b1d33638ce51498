// Sends one change in a session of its own, stops, and compares what was told with the ground truth.

import { Agent, type Installation } from '../trial/agent.ts';
import type { Checkout } from '../trial/checkout.ts';
import { requestFor } from '../trial/replay.ts';
import { runShell } from '../trial/shell.ts';
import type { Case } from './changes.ts';
import type { Repository } from './repositories.ts';
import { countAdded, diagnosticsOf } from './truth.ts';

export interface Rig {
  repository: Repository;
  checkout: Checkout;
  installation: Installation;
  /** Takes the place of the project's tests. */
  testCommand?: string;
}

export type FaultFate = 'told by a check' | 'reverted by tests' | 'told by tests alone' | 'MISSED';
export type GoodFate = 'silent' | 'told, and new' | 'OLD ONE BLAMED' | 'not checked';

export interface Result<Fate> {
  name: string;
  fate: Fate;
  transcript: string[];
}

export interface GoodResult extends Result<GoodFate> {
  /** How many diagnostics were there to be blamed. */
  old: number;
}

const TALLY = /(\d+) new (?:type|lint|check) errors?\./;
const HAS_CHECKS = /^The checks that keepgreen runs/m;
const OBSTACLE = /The check |keepgreen failed/;
const LIMIT_MS = 60_000;

export async function tryFault(rig: Rig, fault: Case): Promise<Result<FaultFate>> {
  const { isReverted, isSentBack, told, transcript } = await send(rig, fault);
  const withoutChecks = isReverted ? 'reverted by tests' : isSentBack ? 'told by tests alone' : 'MISSED';
  return { name: fault.name, fate: told > 0 ? 'told by a check' : withoutChecks, transcript };
}

/** A real commit may well add a diagnostic, above all with today's checkers. Only what goes beyond that is wrong. */
export async function tryGoodChange(rig: Rig, good: Case): Promise<GoodResult> {
  const { name, base, changes } = good;
  const { isReverted, told, transcript } = await send(rig, good);
  const { checkout, repository, installation } = rig;
  if (told === 0) {
    const { output } = await runShell('keepgreen trust', checkout.dir, LIMIT_MS, installation.env);
    const wasChecked = !isReverted && HAS_CHECKS.test(output) && !OBSTACLE.test(transcript.join('\n'));
    if (!wasChecked) return { name, fate: 'not checked', old: 0, transcript };
  }
  const commands = [repository.types, ...repository.others];
  const before = await diagnosticsOf(checkout, commands, base);
  const old = before.length;
  if (told === 0) return { name, fate: 'silent', old, transcript };
  const added = countAdded(before, await diagnosticsOf(checkout, commands, base, changes));
  transcript.push(`The project's own checkers add ${added} to ${old}.`);
  return { name, fate: told > added ? 'OLD ONE BLAMED' : 'told, and new', old, transcript };
}

async function send({ checkout, installation, testCommand }: Rig, { base, changes }: Case) {
  checkout.moveTo(base);
  checkout.write('keepgreen.json', JSON.stringify({ mode: 'steps', testCommand }));
  const agent = new Agent(installation);
  const { outcome } = await agent.apply(changes.map(requestFor));
  const reason = await agent.hook('Stop', { stop_hook_active: false });
  await agent.hook('SessionEnd');
  const told = Number(TALLY.exec(reason)?.[1] ?? 0);
  return { isReverted: outcome === 'reverted', isSentBack: reason !== '', told, transcript: agent.transcript };
}
