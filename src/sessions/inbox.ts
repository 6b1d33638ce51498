// What waits for an agent's next call. gate/news/ words it then, if it is still true.

import { z } from 'zod';
import { checkObstacleSchema, introducedSchema } from '../model/checks.ts';
import { failureSchema } from '../model/findings.ts';
import { remarksSchema } from '../model/review.ts';
import { digest } from '../system/digest.ts';
import type { Store } from '../workspace/state/store.ts';

/** The tree that it was found on. */
const found = { root: z.string(), snapshot: z.string().optional() };

const newsSchema = z.discriminatedUnion('kind', [
  /** A verdict that the agent has missed, or word of a recovery. */
  z.object({ kind: z.literal('text'), text: z.string() }),
  z.object({
    kind: z.literal('late-failure'),
    ...found,
    suite: z.object({ dir: z.string(), name: z.string() }),
    failures: z.array(failureSchema),
    isProven: z.boolean(),
    /** The ids of the steps that were tested together, and of those that may have done it. */
    tested: z.array(z.string()),
    causes: z.array(z.string()),
  }),
  z.object({
    kind: z.literal('owed-tests-ended'),
    ids: z.array(z.string()),
    unreached: z.array(z.object({ path: z.string(), why: z.string().optional(), oldBuild: z.string().optional() })),
  }),
  z.object({
    kind: z.literal('diagnostics'),
    ...found,
    check: z.string(),
    dir: z.string(),
    installs: z.string(),
    /** The files whose change could mend none of them. */
    harmless: z.array(z.string()),
    introduced: z.array(introducedSchema),
    obstacles: z.array(checkObstacleSchema),
  }),
  z.object({ kind: z.literal('remarks'), ...found, remarks: remarksSchema }),
]);
export type News = z.infer<typeof newsSchema>;
export type NewsOf<Kind extends News['kind']> = Extract<News, { kind: Kind }>;

export class Inbox {
  constructor(private readonly store: Store) {}

  /** It replaces earlier news of its kind on the same `subject`. */
  put(news: News, subject: string): void {
    this.store.write(`${news.kind}-${digest(subject)}`, news);
  }

  putText(text: string): void {
    this.store.write(`${Date.now()}-${process.hrtime.bigint()}`, { kind: 'text', text });
  }

  isEmpty(): boolean {
    return this.store.list().length === 0;
  }

  /** Texts come in the order in which they were put. */
  take<Kind extends News['kind']>(...kinds: Kind[]): NewsOf<Kind>[] {
    const isWanted = (news?: News): news is NewsOf<Kind> => kinds.some((kind) => kind === news?.kind);
    return this.store
      .list()
      .sort()
      .filter((name) => isWanted(this.store.read(name, newsSchema)))
      .map((name) => this.store.take(name, newsSchema))
      .filter(isWanted);
  }
}
