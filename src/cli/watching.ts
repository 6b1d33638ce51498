// `keepgreen watch`. It only appends, so it can be scrolled and piped. A terminal also gets the status line at its foot.

import { setTimeout as delay } from 'node:timers/promises';
import { readLive } from '../history/live.ts';
import { readLog } from '../history/queries.ts';
import { formatLive } from '../report/live.ts';
import { formatWatched } from '../report/overview.ts';
import { PLAIN, paintFor } from '../report/paint.ts';
import { printable } from '../report/text.ts';
import { EXIT, type Invocation, print } from './command.ts';
import { canRedraw, withLiveLine } from './live-line.ts';

const POLL_MS = 300;
/** So many of the latest changes are shown at the start, and followed for a later outcome. */
const FOLLOWED = 10;

export function watch(invocation: Invocation): Promise<number> {
  const { context, json, terminal } = invocation;
  if (json || !canRedraw(terminal)) return follow(invocation, { tellsStatus: true });
  return withLiveLine(
    terminal,
    () => formatLive(readLive(context), paintFor(terminal)),
    (above) => follow({ ...invocation, terminal: above }, { tellsStatus: false }),
  );
}

async function follow(invocation: Invocation, { tellsStatus }: { tellsStatus: boolean }): Promise<number> {
  const { context, json, terminal } = invocation;
  const told = new Map<string, string>();
  let status = '';
  if (!json) terminal.out(`Watching ${printable(context.here.root)}. Ctrl-C ends it.\n`);
  for (; !terminal.isAbandoned; await delay(POLL_MS)) {
    for (const change of readLog(context, FOLLOWED).reverse()) {
      const { entry, verdict } = change;
      const standing = `${entry.outcome} ${entry.place}`;
      if (told.get(entry.id) === standing) continue;
      const text = formatWatched(change, { isNew: !told.has(entry.id) }, paintFor(terminal));
      print(invocation, { change: { ...entry, text: verdict.text } }, text);
      told.set(entry.id, standing);
    }
    if (!tellsStatus) continue;
    const live = readLive(context);
    // The seconds of a run are no news.
    const running = live.running.map(({ kind, command }) => ({ kind, command }));
    const text = formatLive({ ...live, latest: undefined, receipt: undefined, running }, PLAIN);
    if (text !== status) print(invocation, { status: { text, running } }, text);
    status = text;
  }
  return EXIT.ok;
}
