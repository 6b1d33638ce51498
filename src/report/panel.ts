// The context panel as an agent reads it.

import type { Panel, PanelChange } from '../model/panel.ts';
import { type Reader, refOf } from './reader.ts';
import { count, estimateTokens, fit, fitPath, joinLines, listSome } from './text.ts';

const PANEL_TOKENS = 190;
const ITEM_TOKENS = 14;
/** How many items of each list are named, from the fullest panel to one of counts alone. */
const DETAILS = [3, 2, 1, 0];

/** Empty when there is nothing to say. */
export function describePanel(panel: Panel, reader: Reader): string {
  return fitPanel(panel, reader, reader.command('show REF'));
}

/** One line on how the gate works, then the panel. */
export function describeBriefing(mode: 'steps' | 'revert' | 'report', panel: Panel, reader: Reader): string {
  const ownRuns = `You need not run the tests yourself.${reader.canFetch ? ` For the whole state: ${reader.command('check')}` : ''}`;
  if (mode === 'report')
    return joinLines(`keepgreen tests each edit and says what it broke. ${ownRuns}`, describePanel(panel, reader));
  if (mode === 'steps')
    return joinLines(
      `keepgreen tests each edit: an unfinished step stays, a mistake is reverted. ${ownRuns}`,
      describePanel(panel, reader),
    );
  const severalSteps = reader.canFetch
    ? `Before a change in several steps: ${reader.command('hold')}\nLikewise, check gives the whole state.`
    : 'If that was step one of several, send it again.';
  return joinLines(
    `keepgreen tests each edit and reverts one that breaks a test. ${severalSteps}`,
    // The program's path can be long, and has just been spelled out.
    fitPanel(panel, reader, 'show REF, in place of hold.'),
  );
}

function fitPanel(panel: Panel, reader: Reader, showCommand: string): string {
  const legend = describeLegend(panel, reader, showCommand);
  const candidates = DETAILS.map((most) => joinLines(...describeState(panel, most), legend));
  return candidates.find((text) => estimateTokens(text) <= PANEL_TOKENS) ?? joinLines(...describeState(panel, 1));
}

function describeState({ red, hold, shelf, recent, todos }: Panel, most: number): string[] {
  const row = (title: string, items: readonly string[]): string =>
    items.length === 0 ? '' : `${title}: ${most > 0 ? listSome(items, most, '; ') : items.length}`;
  const change = ({ id, paths: [path = '', ...others] }: PanelChange): string =>
    `${refOf(id)} ${fitPath(path, ITEM_TOKENS)}${others.length > 0 ? ` +${others.length}` : ''}`;
  const tests = red.map(({ name }) => fit(name, ITEM_TOKENS));
  const steps = todos.map(({ content }) => fit(content, ITEM_TOKENS));
  return [
    row('Red', tests),
    hold ? `Hold open (${count(hold.changes, 'change')}): nothing is reverted.` : '',
    row('Shelved, not on disk', shelf.map(change)),
    row('Recent', recent.slice(0, most).map(change)),
    row('Open todos', steps),
  ];
}

function describeLegend({ shelf, recent }: Panel, reader: Reader, showCommand: string): string {
  if (shelf.length + recent.length === 0) return '';
  const isShelved = shelf.length > 0;
  return reader.canFetch
    ? joinLines(`Diff and log: ${showCommand}`, isShelved ? 'Likewise, resume REF puts a shelved change back.' : '')
    : joinLines('Refs are labels only.', isShelved ? 'To put a shelved change back, send it again.' : '');
}
