import type { Panel, PanelChange } from '../model/panel.ts';
import { isOpen } from '../model/todo.ts';
import { knownFailures } from '../results/red-lists.ts';
import { type Context, readerOf } from '../sessions/context.ts';
import { type Hold, touchesFolder } from '../sessions/session.ts';
import { readTodos } from '../sessions/todo-storage.ts';
import { isFileChange } from '../workspace/entry.ts';
import { changesIn } from './queries.ts';
import type { ChangeRecord } from './records.ts';

const MAX_RECENT = 5;

/** An agent sees its own changes and hold. From a terminal, everybody's in this workspace are seen. */
export function readPanel(context: Context): Panel {
  const { here, session } = context;
  const reader = readerOf(context);
  const changeOf = ({ verdict: { id, outcome }, files }: ChangeRecord): PanelChange => ({
    id,
    outcome,
    paths: files.filter(isFileChange).map(({ path }) => reader.path(path)),
  });
  const records = changesIn(context).filter(
    (record) => session.isAnonymous || record.sessionId === session.id || record.wasInterrupted,
  );
  const at = (place: ChangeRecord['place']): PanelChange[] =>
    records.filter((record) => record.place === place).map(changeOf);
  const hold = openHold(context);
  return {
    red: knownFailures(here).map(({ name, file, line }) => ({ name, file: file && reader.path(file), line })),
    hold: hold ? { changes: hold.steps.length, red: hold.colour === 'red' } : null,
    shelf: at('shelf'),
    recent: at('disk').slice(0, MAX_RECENT),
    todos: readTodos(session.store).filter(isOpen),
  };
}

export function openHold({ here, session }: Context): Hold | undefined {
  const isHere = (hold: Hold): boolean => touchesFolder(hold, here.root);
  return session.read().hold ?? (session.isAnonymous ? session.othersHolds().find(isHere) : undefined);
}
