import { z } from 'zod';
import { blindedSchema } from '../model/review.ts';
import { digest } from '../system/digest.ts';
import { isWithin } from '../system/paths.ts';
import { type FileChange, fileChangeSchema } from '../workspace/entry.ts';
import { withBriefLock } from '../workspace/state/file-lock.ts';
import type { Store } from '../workspace/state/store.ts';
import { Inbox } from './inbox.ts';

/** A hold whose agent went away must not stop other agents' reverts for ever. */
const HOLD_LIFE_MS = 3_600_000;
const ANONYMOUS = 'anonymous in ';

export const stepSchema = z.object({
  id: z.string(),
  files: z.array(fileChangeSchema),
  /** Where git's HEAD stood before it, by the root of each workspace. */
  positions: z.record(z.string(), z.string()).optional(),
  /** When its call came in. */
  at: z.number().optional(),
  /** The names of the tests that it left red, less those fixed since. Absent if its tests did not run. */
  red: z.array(z.string()).optional(),
  /** Some of its tests were cut off, and have not run since. */
  owesTests: z.boolean().optional(),
  /** It was told that its tests pass, so those that it owes are news only if they fail. */
  hadFinalAnswer: z.boolean().optional(),
  /** The files that its own run did not reach. Absent if there were none, and it owed no test. */
  unreached: z.array(z.string()).optional(),
  /** To be told to the person when the agent stops. */
  forPerson: z.array(z.string()).optional(),
  /** The tests that it made say less. */
  weakened: z
    .array(z.object({ how: z.enum(['lost', 'changed']), name: z.string(), file: z.string().optional() }))
    .optional(),
  blinded: z.array(blindedSchema).optional(),
});
export type Step = z.infer<typeof stepSchema>;

const holdSchema = z.object({
  id: z.string(),
  sessionId: z.string(),
  steps: z.array(stepSchema),
  /** `waiting`: it has not been red yet, so a green step does not close it. */
  colour: z.enum(['waiting', 'red']),
  usedAt: z.number(),
  /** For a hold that the gate opened: what was left to do, and how many steps in a row have mended none of it. */
  automatic: z
    .object({ left: z.array(z.string()), fruitless: z.number(), isBlockOpen: z.boolean().optional() })
    .optional(),
});
export type Hold = z.infer<typeof holdSchema>;

/** Builds and background commands in one workspace, which got no verdict. `at` is when the first began. */
const unjudgedSchema = z.object({
  root: z.string(),
  at: z.number(),
  builds: z.boolean(),
  /** None was a command, so nothing of them goes on in the background. */
  areOnlyTools: z.boolean().optional(),
});
export type UnjudgedCommands = z.infer<typeof unjudgedSchema>;

const stateSchema = z.object({
  hold: holdSchema.optional(),
  /** What it left on disk since it last stopped. */
  steps: z.array(stepSchema).default([]),
  unjudged: z.array(unjudgedSchema).default([]),
  /** Its reverted changes, newest first. */
  shelved: z
    .array(
      z.object({
        id: z.string(),
        signature: z.string(),
        paths: z.array(z.string()),
        reminded: z.boolean(),
        /** A later step has stayed, so the agent has gone on without it. */
        isPassedOver: z.boolean().optional(),
      }),
    )
    .default([]),
  /** By check, the keys of the diagnostics that it has heard of since it last stopped. */
  toldDiagnostics: z.record(z.string(), z.array(z.string())).default({}),
  /** What is said only once in a session, and has been. */
  mentioned: z.array(z.string()).default([]),
  sentBack: z.boolean().default(false),
  /** The id of its workspace's tree when it began, or last stopped. */
  treeBeforeWork: z.string().optional(),
});
export type SessionState = z.infer<typeof stateSchema>;

/** What a stop looks at. */
export interface Work extends Pick<SessionState, 'steps' | 'unjudged'> {
  /** No verdict has seen its steps, so nothing has yet kept them from picking their own tests. */
  isBranch?: boolean;
}

/** The state of one agent: a harness's session or subagent, an MCP connection, or `--session`. */
export class Session {
  readonly store: Store;
  readonly inbox: Inbox;

  /** Calls without a session share one session in each workspace. */
  static anonymous(home: Store, root: string): Session {
    return new Session(home, ANONYMOUS + root);
  }

  constructor(
    private readonly home: Store,
    readonly id: string,
  ) {
    this.store = home.within('sessions', digest(id));
    this.inbox = new Inbox(this.store.within('inbox'));
  }

  get isAnonymous(): boolean {
    return this.id.startsWith(ANONYMOUS);
  }

  read(): SessionState {
    return readState(this.store);
  }

  update(edit: (state: SessionState) => Partial<SessionState>): void {
    withBriefLock(this.store, () => {
      const state = this.read();
      this.store.write('state.json', { ...state, ...edit(state) });
    });
  }

  /** Whether this is the first time that `subject` comes up in the session. */
  isFirstMention(subject: string): boolean {
    const isFirst = !this.read().mentioned.includes(subject);
    if (isFirst) this.update(({ mentioned }) => ({ mentioned: [...mentioned, subject] }));
    return isFirst;
  }

  othersHolds(): Hold[] {
    const sessions = this.home.within('sessions');
    const others = sessions.list().filter((name) => name !== digest(this.id));
    return others
      .flatMap((name) => readState(sessions.within(name)).hold ?? [])
      .filter(({ usedAt }) => Date.now() - usedAt < HOLD_LIFE_MS);
  }

  end(): void {
    this.store.removeAll();
  }
}

/** When the first of them came in. With none, all that has happened lies before. */
export function startOf(steps: readonly Pick<Step, 'at'>[]): number {
  return Math.min(...steps.map(({ at = 0 }) => at));
}

export function touchesFolder({ steps }: Hold, dir: string): boolean {
  return steps.some(({ files }) => files.some(({ path }) => isWithin(dir, path)));
}

/** What is left of a step once `taken`, which holds parts of steps, is off the disk. */
export function filesLeft({ id, files }: Step, taken: readonly Step[]): FileChange[] {
  const gone = new Set(taken.find((step) => step.id === id)?.files.map(({ path }) => path));
  return files.filter(({ path }) => !gone.has(path));
}

/** The steps of the session that is kept in `store`, and those of its hold. */
export function readSteps(store: Store): { all: Step[]; held: Step[] } {
  const { steps, hold } = readState(store);
  return { all: steps, held: hold?.steps ?? [] };
}

function readState(store: Store): SessionState {
  return store.read('state.json', stateSchema) ?? stateSchema.parse({});
}
