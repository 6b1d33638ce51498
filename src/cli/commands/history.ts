import { currentPanel } from '../../gate/operations/briefing.ts';
import { readActivity } from '../../gate/operations/pause.ts';
import { HARNESSES } from '../../harnesses/list.ts';
import { readLog, readTotals, show } from '../../history/queries.ts';
import { formatLog, formatPanel, formatStatus, type Status } from '../../report/overview.ts';
import { PLAIN, paintFor } from '../../report/paint.ts';
import { describePanel } from '../../report/panel.ts';
import { modeOf, readerOf, settingsIn } from '../../sessions/context.ts';
import { lastCallsOf } from '../../sessions/last-calls.ts';
import { Rejection } from '../../system/rejection.ts';
import { type Command, type Invocation, print } from '../command.ts';

const LOG_LIMIT = 20;

export const HISTORY_COMMANDS: Command[] = [
  {
    name: 'show',
    usage: 'REF',
    summary: 'Show the verdict, diff and test log of a change',
    example: 'keepgreen show 3c4b2513 --page 2',
    options: {
      page: { type: 'string', help: 'Show this page (default: 1)' },
      all: { type: 'boolean', help: 'Show every page at once' },
    },
    maxArgs: 1,
    async run(invocation) {
      const { args, context, json, options, terminal } = invocation;
      if (!args[0]) throw new Rejection('show needs a ref. keepgreen log lists them.');
      const page = options.all ? 'all' : wholeNumber(invocation, 'page');
      const shown = await show(context, args[0], page, json ? PLAIN : paintFor(terminal));
      return print(invocation, shown, shown.text);
    },
  },
  {
    name: 'log',
    summary: "List this project's changes, newest first",
    example: 'keepgreen log --limit 5',
    options: { limit: { type: 'string', help: `List this many (default: ${LOG_LIMIT})` } },
    run(invocation) {
      const changes = readLog(invocation.context, wholeNumber(invocation, 'limit') ?? LOG_LIMIT);
      return print(
        invocation,
        { changes: changes.map(({ entry }) => entry) },
        formatLog(changes, paintFor(invocation.terminal)),
      );
    },
  },
  {
    name: 'status',
    summary: 'Count what was kept and reverted here, and say what is running, red, held or shelved',
    example: 'keepgreen status',
    async run(invocation) {
      const { context, terminal } = invocation;
      // It is the mode that an agent meets here, and not this command's own.
      const isStepwise = HARNESSES.some(({ name }) => lastCallsOf(context, name).here !== undefined);
      const mode = modeOf({ ...context, isStepwise }, settingsIn(context, context.here, context.cwd));
      const { red, hold, shelf } = await currentPanel(context);
      const status: Status = {
        root: context.here.root,
        mode,
        ...readTotals(context),
        red,
        hold,
        shelf,
        ...readActivity(context),
      };
      return print(invocation, status, formatStatus(status, paintFor(terminal)));
    },
  },
  {
    name: 'context',
    summary: 'Say where the work stands, in at most 200 tokens for an agent',
    example: 'keepgreen context',
    async run(invocation) {
      const { context, terminal } = invocation;
      const [panel, reader] = [await currentPanel(context), readerOf(context)];
      const text = describePanel(panel, reader);
      const shown = terminal.isInteractive ? formatPanel(panel, reader, paintFor(terminal)) : text;
      return print(invocation, { text, ...panel }, shown);
    },
  },
];

function wholeNumber({ options }: Invocation, name: string): number | undefined {
  const value = options[name];
  if (value === undefined) return undefined;
  if (/^[1-9]\d*$/.test(String(value))) return Number(value);
  throw new Rejection(`--${name} must be a whole number from 1, not ${JSON.stringify(value)}.`);
}
