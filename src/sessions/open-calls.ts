import { z } from 'zod';
import { doubtSchema } from '../model/findings.ts';
import { digest } from '../system/digest.ts';
import { fileChangeSchema } from '../workspace/entry.ts';
import type { Store } from '../workspace/state/store.ts';

/** A call that was denied, or whose harness died, never ends. */
const OPEN_CALL_LIFE_MS = 600_000;

const callSchema = z.object({
  id: z.string(),
  sessionId: z.string(),
  /**
   * Only `edit` and `shell` are judged. `upkeep` may commit or call keepgreen, so other calls must allow for it.
   * `run` is any other command that edits no code, such as a test run.
   */
  kind: z.enum(['edit', 'shell', 'upkeep', 'run']),
  callsKeepgreen: z.boolean().optional(),
  runsTests: z.boolean().optional(),
  /** It only calls keepgreen, which takes the lock if it needs to, so background work may go on beside it. */
  isAside: z.boolean().optional(),
  /** The workspaces that it may touch, each as it was when the call began. `position` is that of git's HEAD. */
  areas: z.array(z.object({ root: z.string(), position: z.string(), snapshot: z.string().optional() })),
  /** Until it ends, the files that it names; then the files that it changed. */
  files: z.array(fileChangeSchema),
  /** What its command says that it moves. */
  moves: z.array(z.object({ from: z.string(), to: z.string() })).optional(),
  began: z.number(),
  ended: z.number().optional(),
  doubt: doubtSchema.optional(),
  /** Why its effect cannot be seen. */
  blind: z.string().optional(),
});
export type Call = z.infer<typeof callSchema>;

/** The tool calls that have begun and are not yet judged. No lock is held meanwhile, since a call may never end. */
export class OpenCalls {
  private readonly store: Store;

  constructor(private readonly home: Store) {
    this.store = home.within('calls');
  }

  find(sessionId: string, id: string): Call | undefined {
    return this.store.read(nameOf({ sessionId, id }), callSchema);
  }

  /** Oldest first. */
  all(): Call[] {
    return this.store
      .list()
      .flatMap((name) => this.store.read(name, callSchema) ?? [])
      .sort((a, b) => a.began - b.began);
  }

  save(call: Call): void {
    this.store.write(nameOf(call), call);
  }

  remove(call: Call): void {
    this.store.remove(nameOf(call));
    this.linkBackupsOf(call).removeAll();
  }

  linkBackupsOf(call: Pick<Call, 'sessionId' | 'id'>): Store {
    return this.home.within('anchors', nameOf(call));
  }

  /** Whether a call has this workspace to itself. */
  haveReserved(root: string): boolean {
    return this.all().some(
      ({ isAside, areas, began }) =>
        !isAside && Date.now() - began < OPEN_CALL_LIFE_MS && areas.some((area) => area.root === root),
    );
  }

  /** The session whose shell is running a keepgreen command in this workspace now. */
  keepgreenCaller(root: string): string | undefined {
    const isHere = ({ areas }: Call): boolean => areas.some((area) => area.root === root);
    return this.all().findLast((call) => call.callsKeepgreen && isRunning(call) && isHere(call))?.sessionId;
  }
}

export function isRunning({ began, ended }: Call): boolean {
  return ended === undefined && Date.now() - began < OPEN_CALL_LIFE_MS;
}

function nameOf({ sessionId, id }: Pick<Call, 'sessionId' | 'id'>): string {
  return `${digest(JSON.stringify([sessionId, id]))}.json`;
}
