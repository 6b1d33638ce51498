import { describeBriefing } from '../report/panel.ts';
import { audienceOf, type Context, settingsIn } from '../sessions/context.ts';
import { isTrusted } from '../workspace/workspace.ts';
import { readPanel } from './panel.ts';

/** What a harness tells its agent at the start and after a compaction. Empty where the gate is not at work. */
export function briefing(context: Context): string {
  const { cwd, here, trustedOnly } = context;
  const settings = settingsIn(context, here, cwd);
  if (settings.mode === 'off' || (trustedOnly && !isTrusted(here))) return '';
  return describeBriefing(settings.mode, readPanel(context), audienceOf(context, settings));
}
