// How long an agent waits for verdicts in one real project, through the hook events of Claude Code.

import { randomUUID } from 'node:crypto';
import { basename, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { onExit } from 'signal-exit';
import { outcomeOf } from '../../trial/answers.ts';
import { HookSession } from '../hook-session.ts';
import type { Rig } from '../rig.ts';
import { time } from '../sampling.ts';
import { type Edit, Editor } from './edits.ts';
import { warmMemory } from './memory.ts';
import { type Draw, drawSubjects, type Subject } from './subjects.ts';

export interface WaitingOptions extends Draw {
  /** The pause before each step, in which a model would think. */
  thinkMs: number;
}

/** `cold` is the first kept edit after the daemon was stopped. */
export type StepKind = 'cold' | 'kept' | 'held' | 'revert';

export interface Step {
  kind: StepKind;
  ms: number;
  handPickedMs: number;
  outcome: string;
  isAsExpected: boolean;
}

export interface Measurement {
  name: string;
  wholeSuiteMs: number;
  steps: Step[];
  megabytes: number;
}

const EXPECTED: Record<StepKind, string[]> = {
  cold: ['ok', 'kept', 'so far'],
  kept: ['ok', 'kept', 'so far'],
  held: ['held'],
  revert: ['reverted'],
};

type Tell = (line: string) => void;

/** The project is edited in place, where its installs and build caches work, and is put back at the end. */
export async function measureProject(rig: Rig, options: WaitingOptions, tell: Tell): Promise<Measurement> {
  const editor = new Editor(rig);
  const forget = onExit(() => editor.restore());
  try {
    const name = basename(rig.root);
    const subjects = await drawSubjects(rig, editor, options);
    for (const { body, command, ms } of subjects) tell(`${name} ${body.path}:${body.from}: ${ms} ms for ${command}`);
    const wholeSuiteMs = time(() => tell(rig.keepgreen(['check'], undefined, { mayFail: true }).trim()));
    rig.keepgreen(['daemon', 'stop']);
    return { name, wholeSuiteMs, ...(await work(rig, editor, subjects, options, tell)) };
  } finally {
    forget();
    editor.restore();
  }
}

async function work(
  rig: Rig,
  editor: Editor,
  subjects: readonly Subject[],
  { thinkMs }: WaitingOptions,
  tell: Tell,
): Promise<Pick<Measurement, 'steps' | 'megabytes'>> {
  const steps: Step[] = [];
  const session = new HookSession(rig);
  const measure = async (kind: StepKind, { body, ms: handPickedMs }: Subject, edit: Edit): Promise<void> => {
    await delay(thinkMs);
    let takeBack = (): void => {};
    const { ms, text } = await sendStep(session, join(rig.root, body.path), () => {
      takeBack = editor.edit(body, edit);
    });
    const outcome = outcomeOf(text);
    const isAsExpected = EXPECTED[kind].includes(outcome);
    steps.push({ kind, ms, handPickedMs, outcome, isAsExpected });
    tell(
      `${kind} at ${body.path}:${body.from}: ${ms.toFixed(0)} ms, ${isAsExpected ? text.split('\n')[0] : `UNEXPECTED\n${text}`}`,
    );
    if (outcome === 'reverted') takeBack();
    else if (edit !== 'harmless') await sendStep(session, join(rig.root, body.path), takeBack);
  };

  await session.start();
  for (const subject of subjects.slice(-1)) await measure('cold', subject, 'harmless');
  for (const subject of subjects) {
    await measure('kept', subject, 'harmless');
    await measure('revert', subject, subject.fault);
  }
  // These come last, since nothing is reverted while a hold is open.
  for (const subject of subjects) await measure('held', subject, 'unfinished');
  await session.end();
  return { steps, megabytes: warmMemory(rig) };
}

/** The time is that of the three hook events, without the edit itself. */
async function sendStep(session: HookSession, path: string, write: () => void): Promise<{ ms: number; text: string }> {
  const call = { tool_name: 'Edit', tool_use_id: randomUUID(), tool_input: { file_path: path } };
  const replies: string[] = [];
  let ms = 0;
  const send = async (event: string, fields: object): Promise<void> => {
    const began = performance.now();
    replies.push(await session.send(event, fields));
    ms += performance.now() - began;
  };
  await send('PreToolUse', call);
  write();
  await send('PostToolUse', { ...call, tool_response: {}, duration_ms: 20 });
  await send('PostToolBatch', { tool_calls: [call] });
  return { ms, text: replies.filter(Boolean).join('\n') };
}
