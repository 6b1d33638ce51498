import { randomUUID } from 'node:crypto';
import { callDaemon } from '../../../src/daemon/client.ts';
import { Post } from '../../../src/daemon/post.ts';
import { generatePytest } from '../generated.ts';
import type { Leaf } from '../leaf.ts';
import { ANY_SOURCE, layOut, setTestsAside } from '../projects.ts';
import type { Rig } from '../rig.ts';
import type { Options } from '../row.ts';
import type { Line } from '../table.ts';

const EDITS = 1000;
const LIMIT_MB = 150;
/** Flat: the second half of the edits adds no more than this share. */
const MAX_GROWTH = 0.1;

export async function memory(rig: Rig, options: Options): Promise<Line[]> {
  const leaf = layOut(rig, options, generatePytest, ANY_SOURCE);
  setTestsAside(rig);
  const { pid } = JSON.parse(rig.keepgreen(['daemon', 'start', '--json'])) as { pid?: number };
  const megabytesAfterHalf = async (): Promise<number> => {
    for (let edit = 0; edit < EDITS / 2; edit++) await apply(rig, leaf);
    return Number(rig.run(['ps', '-o', 'rss=', '-p', String(pid)])) / 1024;
  };
  const [halfway, atEnd] = [await megabytesAfterHalf(), await megabytesAfterHalf()];
  const growth = atEnd / halfway;
  return [
    {
      what: `daemon memory after ${EDITS.toLocaleString('en')} edits`,
      gate: `${atEnd.toFixed(0)} MB`,
      against: `halfway: ${halfway.toFixed(0)} MB`,
      figure: growth.toFixed(2),
      target: `under ${LIMIT_MB} MB and flat`,
      result: atEnd < LIMIT_MB && growth <= 1 + MAX_GROWTH ? 'met' : 'missed',
    },
  ];
}

/** This process is the client, which saves starting Node a thousand times. */
async function apply({ root, env }: Rig, leaf: Leaf): Promise<void> {
  let answer = '';
  const hear = (text: string): void => {
    answer += text;
  };
  await callDaemon(
    Post.at(root, env),
    { type: 'call', argv: ['apply'], changeId: randomUUID(), cwd: root, env, umask: 0o022, isInteractive: false },
    { read: () => JSON.stringify(leaf.nextChange()), out: hear, err: hear, run: async () => 0 },
  );
  if (!answer.startsWith('OK')) throw new Error(`expected a kept change, got: ${answer}`);
}
