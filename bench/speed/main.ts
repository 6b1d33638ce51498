// Measures the targets of README.md here, and prints them as a Markdown table.

import { cpus, loadavg } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { onExit } from 'signal-exit';
import { messageOf } from '../../src/system/errors.ts';
import { Rig } from './rig.ts';
import type { Options, Row } from './row.ts';
import { memory } from './rows/memory.ts';
import { edit, readOnly, shell } from './rows/overhead.ts';
import { cargo, go, pytest, vitest } from './rows/verdicts.ts';
import { formatLine, HEADER } from './table.ts';

const ROWS: Record<string, Row> = { 'read-only': readOnly, edit, shell, vitest, pytest, go, cargo, memory };
const USAGE = `Usage: npm run bench -- [--only ROW]... [--scale N] [--samples N] [--repo DIR [--file PATH [--inside FUNCTION]]]
Rows: ${Object.keys(ROWS).join(', ')}`;

const { names, options } = parseCommandLine();
const subject = options.repo ?? `generated projects at scale ${options.scale}`;
const machine = `${cpus().length} x ${cpus()[0]?.model}, ${process.platform}, load ${loadavg()[0]?.toFixed(1)}`;
console.log(`${subject}; Node ${process.version}; ${machine}\n\n${HEADER}`);
const began = Date.now();
for (const name of names) await measure(name);
console.log(`\nThe run took ${Math.round((Date.now() - began) / 1000)} s.`);

async function measure(name: string): Promise<void> {
  const rig = new Rig();
  const forget = onExit(() => rig.dispose());
  try {
    for (const line of (await ROWS[name]?.(rig, options)) ?? []) console.log(formatLine(line));
  } catch (error) {
    console.error(`${name} could not be measured: ${messageOf(error)}`);
    process.exitCode = 1;
  } finally {
    // A row is mostly synchronous, so this is where a Ctrl-C gets its turn.
    await delay(1);
    forget();
    rig.dispose();
  }
}

function parseCommandLine(): { names: string[]; options: Options } {
  try {
    const text = { type: 'string' } as const;
    const { values } = parseArgs({
      options: { only: { ...text, multiple: true }, scale: text, samples: text, repo: text, file: text, inside: text },
    });
    const { only: names = Object.keys(ROWS), repo, file, inside } = values;
    const unknown = names.find((name) => !(name in ROWS));
    if (unknown) throw new Error(`There is no row "${unknown}".`);
    return { names, options: { repo, file, inside, scale: count(values.scale) ?? 1, samples: count(values.samples) } };
  } catch (error) {
    console.error(`${messageOf(error)}\n${USAGE}`);
    process.exit(2);
  }
}

function count(text: string | undefined): number | undefined {
  if (text !== undefined && !/^[1-9]\d*$/.test(text)) throw new Error(`Expected a count, got "${text}".`);
  return text === undefined ? undefined : Number(text);
}
