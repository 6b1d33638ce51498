// The panel, the status and the log as a person reads them.

import type { LogEntry, LoggedChange, Totals } from '../model/history.ts';
import type { Panel, PanelChange } from '../model/panel.ts';
import type { Running } from '../model/running.ts';
import type { NamedTest, Verdict } from '../model/verdict.ts';
import { OUTCOME_STYLES, type Paint } from './paint.ts';
import { type Reader, refOf } from './reader.ts';
import { count, fit, listSome, printable } from './text.ts';
import { formatTodos } from './todos.ts';

const MOST_ROWS = 8;
const TEST_NAME_TOKENS = 14;
const TITLE_WIDTH = 9;
const OUTCOME_WIDTH = 'unverified'.length;

const PLACES: Record<LogEntry['place'], string> = {
  disk: '',
  shelf: 'on the shelf',
  resumed: 'resumed',
  'taken-back': 'taken back',
};

export type Status = { root: string; mode: string; paused: boolean; running: Running[] } & Totals &
  Pick<Panel, 'red' | 'hold' | 'shelf'>;

type Section = [title: string, rows: string[]];

export function formatPanel(panel: Panel, reader: Reader, paint: Paint): string {
  const { shelf, recent, todos } = panel;
  const sections: Section[] = [
    ...unfinished(panel, paint),
    ['Recent', recent.map((change) => formatChange(change, paint))],
    ['Todos', todos.map((todo) => formatTodos([todo]))],
  ];
  const hasRefs = shelf.length + recent.length > 0 && reader.canFetch;
  const legend = hasRefs ? ['', paint('dim', `For a diff and log: ${reader.command('show REF')}`)] : [];
  return [...layOut(sections, paint), ...legend].join('\n') || 'Nothing is red, held or shelved.';
}

export function formatStatus(status: Status, paint: Paint): string {
  const { root, mode, changes, kept, reverted, seconds, estimatedTokensSaved } = status;
  const others = changes - kept - reverted;
  const outcomes = [paint('green', `${kept} kept`), paint('red', `${reverted} reverted`)];
  if (others > 0) outcomes.push(`${others} unverified, held or flagged`);
  const saved = `about ${estimatedTokensSaved.toLocaleString('en')} tokens`;
  const sections: Section[] = [
    ['Project', [`${printable(root)} ${paint('dim', `(mode: ${mode})`)}`]],
    ['Changes', [changes > 0 ? `${changes}: ${outcomes.join(', ')}` : 'none yet']],
    ['Time', changes > 0 ? [`${seconds} s, ${(seconds / changes).toFixed(1)} s a change`] : []],
    ['Saved', changes > 0 ? [`${saved} ${paint('dim', '(an estimate, from unread test output)')}`] : []],
    ['Paused', status.paused ? [paint('yellow', 'Nothing runs until: keepgreen pause --end')] : []],
    ['Running', status.running.map(({ command }) => printable(command))],
    ...unfinished(status, paint),
  ];
  return layOut(sections, paint).join('\n');
}

export function formatLog(changes: readonly LoggedChange[], paint: Paint): string {
  const lines = changes.map((change) => `${formatRow(change, paint)}  ${summarise(change.verdict)}`.trimEnd());
  return lines.join('\n') || 'No changes yet.';
}

/** A new change comes with what the agent was told. One whose standing has changed since comes alone. */
export function formatWatched(change: LoggedChange, { isNew }: { isNew: boolean }, paint: Paint): string {
  const told = isNew ? change.verdict.text.split('\n').map(printable).filter(Boolean) : [];
  return [formatRow(change, paint), ...told.map((line) => `    ${line}`)].join('\n');
}

function formatRow({ entry: { id, time, outcome, place, paths }, verdict }: LoggedChange, paint: Paint): string {
  const sum = (key: 'added' | 'removed'): number => verdict.files.reduce((total, file) => total + file[key], 0);
  const details = `+${sum('added')} -${sum('removed')}${PLACES[place] && ` (${PLACES[place]})`}`;
  return [
    paint('cyan', refOf(id)),
    paint('dim', localTime(time)),
    paint(OUTCOME_STYLES[outcome], outcome.padEnd(OUTCOME_WIDTH)),
    `${formatPaths(paths)} ${paint('dim', details)}`,
  ].join('  ');
}

function summarise({ outcome, tests: { broken, passed } }: Verdict): string {
  const names = broken.map(({ name }) => fit(name, TEST_NAME_TOKENS));
  if (names.length > 0) return `${outcome === 'held' ? 'still red:' : 'broke'} ${listSome(names, 1)}`;
  return outcome === 'kept' && passed > 0 ? `${count(passed, 'test')} passed` : '';
}

function unfinished({ red, hold, shelf }: Pick<Panel, 'red' | 'hold' | 'shelf'>, paint: Paint): Section[] {
  const holding = hold && `open${hold.red ? ' and red' : ''}, with ${count(hold.changes, 'change')}`;
  return [
    ['Red', red.map((test) => formatTest(test, paint))],
    ['Hold', holding ? [paint('yellow', holding)] : []],
    ['Shelf', shelf.map((change) => formatChange(change, paint))],
  ];
}

/** Rows stand beside their title. A section without any is left out. */
function layOut(sections: readonly Section[], paint: Paint): string[] {
  return sections.flatMap(([title, rows]) => {
    const more = rows.length > MOST_ROWS ? [paint('dim', `and ${rows.length - MOST_ROWS} more`)] : [];
    return [...rows.slice(0, MOST_ROWS), ...more].map(
      (row, index) => (index === 0 ? paint('bold', title.padEnd(TITLE_WIDTH)) : ' '.repeat(TITLE_WIDTH)) + row,
    );
  });
}

function formatTest({ name, file, line }: NamedTest, paint: Paint): string {
  const place = file ? `  ${paint('dim', printable(line ? `${file}:${line}` : file))}` : '';
  return paint('red', printable(name)) + place;
}

function formatChange({ id, paths }: PanelChange, paint: Paint): string {
  return `${paint('cyan', refOf(id))}  ${formatPaths(paths)}`;
}

function formatPaths(paths: readonly string[]): string {
  return listSome(paths.map(printable), 2);
}

/** The Swedish locale writes dates as ISO 8601 does. */
function localTime(time: string): string {
  return new Date(time).toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' });
}
