import { readPanel } from '../../history/panel.ts';
import type { Panel } from '../../model/panel.ts';
import { describeBriefing } from '../../report/panel.ts';
import { type Context, modeOf, readerOf, settingsIn } from '../../sessions/context.ts';
import { isTrusted } from '../../workspace/workspace.ts';
import { recoverIfAbandoned } from '../execution/lock.ts';

/** What a harness tells its agent at the start and after a compaction. Empty where the gate is not at work. */
export async function briefing(context: Context): Promise<string> {
  const { cwd, here, trustedOnly } = context;
  const settings = settingsIn(context, here, cwd);
  const mode = modeOf(context, settings);
  if (mode === 'off' || (trustedOnly && !isTrusted(here))) return '';
  return describeBriefing(mode, await currentPanel(context), readerOf(context, settings));
}

/** Where the work stands, with a change that a crash interrupted in its place. */
export async function currentPanel(context: Context): Promise<Panel> {
  await recoverIfAbandoned(context);
  return readPanel(context);
}
