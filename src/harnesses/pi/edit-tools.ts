import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { ExtensionAPI, ToolDefinition } from '@mariozechner/pi-coding-agent';
import { z } from 'zod';
import { stage } from '../../gate/operations/apply.ts';
import { VERDICT_FOLLOWS } from '../../report/harnesses.ts';
import { attempt } from '../../system/errors.ts';
import { letPreviewRead, previewOf } from './edit-preview.ts';
import type { PiSession } from './session.ts';

/** All of a tool that we keep. pi draws a tool that has no renderer as it draws its own of that name. */
export type BuiltInTool = Pick<
  ToolDefinition,
  'name' | 'label' | 'description' | 'promptSnippet' | 'promptGuidelines' | 'parameters' | 'prepareArguments'
>;
export type BuiltInTools = Record<'edit' | 'write', (cwd: string) => BuiltInTool>;

const inputSchema = z.looseObject({ path: z.string().transform(expandPath) });

/** Has the gate write for each of pi's tools that no other extension has replaced. Gives their names. */
export function takeOverEdits(pi: ExtensionAPI, session: PiSession, tools: readonly BuiltInTool[]): string[] {
  const active = pi.getActiveTools();
  const free = pi
    .getAllTools()
    .filter(({ name, sourceInfo }) => sourceInfo.source === 'builtin' && active.includes(name));
  const taken = tools.filter((tool) => free.some(({ name }) => name === tool.name));
  for (const tool of taken) {
    pi.registerTool({
      ...tool,
      // A step that holds an edit then runs in order, so a test run or a commit sent with it comes after it.
      executionMode: 'sequential',
      async execute(id, input, signal, _onUpdate, ctx) {
        signal?.throwIfAborted();
        const request = inputSchema.parse(input);
        const context = session.open(ctx);
        if (ctx.hasUI) await letPreviewRead(resolve(ctx.cwd, request.path));
        const early = await stage(context, id, request);
        if (early?.outcome === 'rejected') throw new Error(early.text);
        const details = tool.name === 'edit' ? attempt(() => previewOf(context, id)) : undefined;
        return { content: [{ type: 'text', text: early?.text ?? VERDICT_FOLLOWS }], details };
      },
    });
  }
  return taken.map(({ name }) => name);
}

/** As pi's own tools read a path. */
export function expandPath(path: string): string {
  return path.replace(/^@/, '').replace(/^~(?=\/|$)/, () => homedir());
}
