import { readPanel } from '../../history/panel.ts';
import type { Panel } from '../../model/panel.ts';
import { describeBriefing } from '../../report/panel.ts';
import { type Context, modeOf, readerOf, settingsIn } from '../../sessions/context.ts';
import { isTrusted } from '../../workspace/workspace.ts';
import { warmUp } from '../execution/jobs.ts';
import { recoverIfAbandoned } from '../execution/lock.ts';
import { planAllowedSuites } from '../plan/all-suites.ts';
import { noteTreeBeforeWork } from '../stop/known-tree.ts';

/** In a repository of many projects, there is no telling yet which the agent will work on. */
const MAX_WARMED = 2;

/** What a harness tells its agent at the start and after a compaction. Empty where the gate is not at work. */
export async function briefing(context: Context): Promise<string> {
  const { cwd, here, trustedOnly } = context;
  const settings = settingsIn(context, here, cwd);
  const mode = modeOf(context, settings);
  if (mode === 'off' || (trustedOnly && !isTrusted(here))) return '';
  return describeBriefing(mode, await currentPanel(context), readerOf(context, settings));
}

/** The briefing at the start of a session. While the model thinks, runners start, and run no test. */
export async function beginWork(context: Context): Promise<string> {
  const text = await briefing(context);
  // These only save time, so the first verdict can tell of whatever fails here.
  if (text) await noteTreeBeforeWork(context).catch(() => {});
  if (text && context.warmProcesses) await prepareSuites(context).catch(() => {});
  return text;
}

async function prepareSuites(context: Context): Promise<void> {
  const warmed = (await planAllowedSuites(context)).slice(0, MAX_WARMED);
  for (const planned of warmed) warmUp(context, planned).catch(() => {});
}

/** Where the work stands, with a change that a crash interrupted in its place. */
export async function currentPanel(context: Context): Promise<Panel> {
  await recoverIfAbandoned(context);
  return readPanel(context);
}
