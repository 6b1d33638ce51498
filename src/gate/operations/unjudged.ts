import type { Context } from '../../sessions/context.ts';
import { findWorkspaceRoot } from '../../workspace/root.ts';

/** A build, a background command or a call that we could not see gets no verdict, so the stop gate has to run the tests. */
export function noteUnjudgedCommand(context: Context, { builds, isTool }: { builds: boolean; isTool?: boolean }): void {
  const { began, cwd, here, session } = context;
  if (!findWorkspaceRoot(cwd)) return;
  session.update(({ unjudged }) => {
    const earlier = unjudged.find(({ root }) => root === here.root);
    const areOnlyTools = isTool && (!earlier || earlier.areOnlyTools);
    const noted = { root: here.root, at: earlier?.at ?? began, builds: builds || !!earlier?.builds, areOnlyTools };
    return { unjudged: [...unjudged.filter((one) => one !== earlier), noted] };
  });
}
