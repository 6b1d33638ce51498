import type { ExtensionAPI, ExtensionContext } from '@mariozechner/pi-coding-agent';
import { beginWork, briefing } from '../../gate/operations/briefing.ts';
import { gateCalls } from './calls.ts';
import { type BuiltInTools, takeOverEdits } from './edit-tools.ts';
import { showInFooter } from './footer.ts';
import { COMMAND, type Message, messageFor, PiSession } from './session.ts';
import { gateStops } from './stop.ts';
import { addTodoTools } from './todo-tools.ts';

export function installGate(pi: ExtensionAPI, builtIn: BuiltInTools): void {
  // Only once the session has started can we see which tools other extensions have taken.
  pi.on('session_start', (_event, started) => {
    const { cwd } = started;
    const isLoadedTwice = pi.getCommands().some(({ name }) => name === COMMAND);
    if (isLoadedTwice) return;
    const session = new PiSession(pi);
    pi.registerCommand(COMMAND, {
      description: 'Show what keepgreen tells the agent',
      handler: async (_args, ctx) =>
        ctx.ui.notify((await briefing(session.open(ctx))) || 'keepgreen is not at work here.'),
    });
    addTodoTools(pi, session);
    gateCalls(pi, session, takeOverEdits(pi, session, [builtIn.edit(cwd), builtIn.write(cwd)]));
    gateStops(pi, session);
    brief(pi, session);
    showInFooter(pi, session, started);
    pi.on('session_shutdown', ({ reason }, ctx) => session.close(ctx, { isOver: reason !== 'reload' }));
  });
}

function brief(pi: ExtensionAPI, session: PiSession): void {
  let isBriefed = false;
  const compose = async (ctx: ExtensionContext): Promise<Message | undefined> => {
    isBriefed = true;
    const text = await beginWork(session.open(ctx));
    return text ? messageFor(text, { display: false }) : undefined;
  };
  pi.on('before_agent_start', async (_event, ctx) => (isBriefed ? undefined : { message: await compose(ctx) }));
  pi.on('session_compact', async (_event, ctx) => {
    const message = await compose(ctx);
    if (message) pi.sendMessage(message);
  });
}
