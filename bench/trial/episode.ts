// One agent's work from one commit on, with every answer checked against the ground truth and the disk.

import { Agent, type Answer, type Installation } from './agent.ts';
import { isCutShort, saysTestsPass } from './answers.ts';
import type { Checkout, FileChange } from './checkout.ts';
import type { Reference } from './reference.ts';
import type { Call, Miss, Mode } from './results.ts';
import { isGreen, type Truth, worsened } from './truth.ts';

export interface Rig {
  /** The copy that the gate works in. */
  gated: Checkout;
  installation: Installation;
  reference: Reference;
  head: string;
  mode: Mode;
}

export class Episode {
  readonly misses: Miss[] = [];
  readonly agent: Agent;
  private readonly start: Map<string, string>;
  private onDisk: FileChange[] = [];
  private shelved: FileChange[] = [];
  private isOpen = false;

  constructor(
    private readonly rig: Rig,
    private readonly commit: string,
  ) {
    rig.gated.moveTo(commit);
    rig.gated.setMode(rig.mode);
    this.start = rig.gated.fingerprint();
    this.agent = new Agent(rig.installation);
  }

  /** `send` gets `changes` to the gate, in whatever way. */
  async step(changes: readonly FileChange[], send: () => Promise<Answer>): Promise<{ call: Call; answer: Answer }> {
    const { gated, reference } = this.rig;
    const before = await reference.of(this.commit, this.onDisk);
    const prior = gated.fingerprint();
    const answer = await send();
    const { outcome, text, ms, tokens } = answer;
    // Shelved changes may come back with this one, and are then judged with it.
    const together = [...changes, ...this.shelved.filter((change) => !changes.includes(change) && this.has(change))];
    const after = await reference.of(this.commit, [...this.onDisk, ...together]);
    const isWorse = worsened(before, after);
    this.isOpen ||= outcome === 'unverified' || outcome === 'held';

    if (isCutShort(text)) {
      this.shelved.push(...changes, ...this.onDisk.filter((change) => !this.has(change)));
      this.onDisk = this.onDisk.filter((change) => this.has(change));
      if (!worsened(await reference.of(this.commit, this.onDisk), after))
        this.miss('wrong revert', describeTruth(after));
      this.expectTree(this.start, this.onDisk);
    } else if (outcome === 'reverted') {
      this.shelved.push(...changes);
      if (!isWorse) this.miss('wrong revert', describeTruth(after));
      this.expectTree(prior, []);
    } else {
      this.shelved = this.shelved.filter((change) => !together.includes(change));
      this.onDisk.push(...together);
      this.expectTree(this.start, this.onDisk);
    }
    // The gate does not list the tests that it calls related, so a test that the change broke counts as one.
    const isUntrue = answer.tests.scope === 'all' ? !isGreen(after) : isWorse;
    if (saysTestsPass(text) && isUntrue) this.miss('untrue pass', describeTruth(after));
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
    this.isOpen = false;
    return isSentBack;
  }

  /** A stop ends a hold, and a run that an unverified change has left in the background. */
  async end(): Promise<void> {
    if (this.isOpen) await this.stop();
  }

  has({ path, content }: FileChange): boolean {
    return this.rig.gated.read(path) === content;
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
