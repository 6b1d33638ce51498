import type { Lab } from '../gate/execution/runs.ts';
import type { Findings } from '../model/findings.ts';
import type { Context } from '../sessions/context.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { type ChangeRecord, History } from './records.ts';

/** Keeps a change in the history of the caller's workspace or, if it lies elsewhere, of the first that it touches. */
export function saveRecord(
  { here, session, began }: Context,
  workspaces: readonly Workspace[],
  change: Pick<ChangeRecord, 'verdict' | 'files' | 'source' | 'place'>,
  evidence?: { findings: Findings; lab: Lab },
): void {
  const { root, store } = workspaces.find((workspace) => workspace.root === here.root) ?? workspaces[0] ?? here;
  const { broken = [], unproven = [], newFailing = [] } = evidence?.findings ?? {};
  const logs = evidence?.lab.logs ?? [];
  const history = new History(store);
  history.forget(change.verdict.id);
  history.save(
    {
      ...change,
      at: Date.now(),
      root,
      stream: session.id,
      failures: [...broken, ...unproven, ...newFailing].map(({ key }) => key),
      ms: Date.now() - began,
      outputChars: logs[0]?.chars ?? 0,
    },
    logs.join('\n\n'),
  );
}
