import type { ExtensionAPI, ExtensionContext } from '@mariozechner/pi-coding-agent';
import { readLive } from '../../history/live.ts';
import { formatLive } from '../../report/live.ts';
import { paintFor } from '../../report/paint.ts';
import { attempt } from '../../system/errors.ts';
import { findWorkspaceRoot } from '../../workspace/root.ts';
import { COMMAND, type PiSession } from './session.ts';

const REFRESH_MS = 1000;

/** Keeps the status line in pi's footer. It goes by the clock, since a worker's runs send pi no event. */
export function showInFooter(pi: ExtensionAPI, session: PiSession, ctx: ExtensionContext): void {
  if (!ctx.hasUI || !findWorkspaceRoot(ctx.cwd)) return;
  const paint = paintFor({ isInteractive: process.stdout.isTTY, env: process.env });
  let shown = '';
  const draw = (): void =>
    attempt(() => {
      const line = formatLive(readLive(session.open(ctx)), paint);
      if (line !== shown) ctx.ui.setStatus(COMMAND, line);
      shown = line;
    });
  const timer = setInterval(draw, REFRESH_MS).unref();
  pi.on('session_shutdown', () => clearInterval(timer));
  draw();
}
