import { generatePytest } from '../generated.ts';
import { layOut, setTestsAside } from '../projects.ts';
import type { Rig } from '../rig.ts';
import type { Options } from '../row.ts';
import type { Line } from '../table.ts';

const EDITS = 1000;
const LIMIT_MB = 150;
/** Flat: the second half of the edits adds no more than this share. */
const MAX_GROWTH = 0.1;

export function memory(rig: Rig, options: Options): Line[] {
  const leaf = layOut(rig, options, generatePytest);
  setTestsAside(rig);
  const pid = rig.daemon();
  const megabytesAfterHalf = (): number => {
    for (let edit = 0; edit < EDITS / 2; edit++) rig.keep(['apply'], leaf.nextChange());
    return Number(rig.run(['ps', '-o', 'rss=', '-p', String(pid)])) / 1024;
  };
  const [halfway, atEnd] = [megabytesAfterHalf(), megabytesAfterHalf()];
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
