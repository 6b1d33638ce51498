// One agent's work from one commit on, with every answer checked against the ground truth and the disk.

import { Agent, type Answer, type Installation } from './agent.ts';
import type { Checkout, FileChange } from './checkout.ts';
import type { Reference } from './reference.ts';
import type { Call, Miss } from './results.ts';
import { isGreen, type Truth, worsened } from './truth.ts';

export interface Rig {
  /** The copy that the gate works in. */
  gated: Checkout;
  installation: Installation;
  reference: Reference;
  head: string;
}

export class Episode {
  readonly misses: Miss[] = [];
  readonly agent: Agent;
  private readonly start: Map<string, string>;
  private readonly onDisk: FileChange[] = [];
  private isUnverified = false;

  constructor(
    private readonly rig: Rig,
    private readonly commit: string,
  ) {
    rig.gated.moveTo(commit);
    this.start = rig.gated.fingerprint();
    this.agent = new Agent(rig.installation);
  }

  /** `send` gets `changes` to the gate, in whatever way. */
  async step(changes: readonly FileChange[], send: () => Promise<Answer>): Promise<{ call: Call; answer: Answer }> {
    const { gated, reference } = this.rig;
    const before = await reference.of(this.commit, this.onDisk);
    const after = await reference.of(this.commit, [...this.onDisk, ...changes]);
    const prior = gated.fingerprint();
    const answer = await send();
    const { outcome, text, ms, tokens } = answer;
    const isWorse = worsened(before, after);
    this.isUnverified ||= outcome === 'unverified';

    if (outcome === 'reverted') {
      if (!isWorse) this.miss('wrong revert', describeTruth(after));
      this.expectTree(prior, []);
    } else {
      this.onDisk.push(...changes);
      this.expectTree(this.start, this.onDisk);
    }
    // The gate does not list the tests that it calls related, so a test that the change broke counts as one.
    const isUntrue = answer.tests.scope === 'all' ? !isGreen(after) : isWorse;
    if (text.startsWith('OK: tests pass') && isUntrue) this.miss('untrue pass', describeTruth(after));
    return {
      answer,
      call: { outcome, text, ms, tokens, suite: { isGreen: isGreen(after), isWorse, tokens: after.tokens } },
    };
  }

  /** Stops, and tells whether the agent was sent back. */
  async stop(): Promise<boolean> {
    const { reference } = this.rig;
    const isSentBack = (await this.agent.stop()) !== undefined;
    const now = await reference.of(this.commit, this.onDisk);
    if (isSentBack && !worsened(await reference.of(this.commit), now))
      this.miss('false alarm at stop', describeTruth(now));
    this.expectTree(this.start, this.onDisk);
    this.isUnverified = false;
    return isSentBack;
  }

  /** An unverified change may have left a run in the background, which a stop ends. */
  async end(): Promise<void> {
    if (this.isUnverified) await this.stop();
  }

  miss(kind: Miss['kind'], reason: string): void {
    const evidence = [reason, `$ git checkout ${this.commit}`, ...this.agent.transcript].join('\n');
    this.misses.push({ kind, evidence });
  }

  private expectTree(base: ReadonlyMap<string, string>, changes: readonly FileChange[]): void {
    const { gated } = this.rig;
    const now = gated.fingerprint();
    const differing = [...new Set([...base.keys(), ...now.keys()])].filter((path) => {
      const change = changes.findLast((one) => one.path === path);
      return change ? gated.read(path) !== change.content : base.get(path) !== now.get(path);
    });
    const absent = changes.filter(({ path, content }) => content !== null && gated.read(path) === null);
    const paths = [...new Set([...differing, ...absent.map(({ path }) => path)])];
    if (paths.length > 0) this.miss('inexact tree', `These differ: ${paths.join(', ')}`);
  }
}

export function describeTruth({ exitCode, failing }: Truth): string {
  const ending = exitCode === null ? 'hangs' : `exits ${exitCode}`;
  return `The project's own suite ${ending}${failing.length > 0 ? `, failing: ${failing.slice(0, 5).join('; ')}` : ''}`;
}
