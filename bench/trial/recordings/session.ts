// Plays the steps of one task to the gate, as Claude Code would send them.

import { join } from 'node:path';
import { Agent, type Installation } from '../agent.ts';
import type { Checkout } from '../checkout.ts';
import { workThrough } from '../work.ts';
import type { StepResult, TaskResult } from './results.ts';
import { applyEdits, type Step } from './tasks.ts';
import { applyEdit } from './transcript.ts';

export type Played = Pick<TaskResult, 'steps' | 'resumes' | 'rewrites' | 'sentBack'>;

export async function play(checkout: Checkout, installation: Installation, steps: readonly Step[]): Promise<Played> {
  const agent = new Agent(installation);
  const results: StepResult[] = [];
  let rewrites = 0;
  const pathsOf = ({ edits }: Step): string[] => [...new Set(edits.map(({ path }) => path))];
  const missingIn = ({ files }: Step): Step['files'] =>
    files.filter(({ path, content }) => checkout.read(path) !== content);

  const useTool = async (name: string, path: string, input: object, content: string): Promise<void> => {
    const call = { tool_name: name, tool_use_id: crypto.randomUUID() };
    const fields = { ...call, tool_input: { ...input, file_path: join(checkout.dir, path) } };
    await agent.hook('PreToolUse', fields);
    const originalFile = checkout.read(path);
    checkout.write(path, content);
    await agent.hook('PostToolUse', { ...fields, tool_response: { originalFile } });
  };

  await agent.hook('SessionStart', { source: 'startup' });
  const resumes = await workThrough({
    steps,
    pathsOf,
    applies: ({ edits }) => applyEdits(checkout, edits),
    missingAfter: (step) => missingIn(step).map(({ path }) => path),
    async send(step) {
      const started = performance.now();
      for (const { path, edit } of step.edits) {
        const content = applyEdit(edit, checkout.read(path));
        if (content !== undefined) await useTool(edit.name, path, edit.input, content);
      }
      const text = await agent.hook('PostToolBatch');
      const ms = Math.round(performance.now() - started);
      results.push({ paths: pathsOf(step), text, ms, fruitless: agent.fruitlessSteps() });
      return text;
    },
    resume: (ref) => agent.resume(ref),
    async onStuck(step) {
      rewrites += 1;
      await agent.hold();
      for (const { path, content } of missingIn(step)) await useTool('Write', path, { content }, content ?? '');
      await agent.hook('PostToolBatch');
    },
  });
  const sentBack = await agent.stop();
  await agent.hook('SessionEnd');
  return { steps: results, resumes, rewrites, sentBack };
}
