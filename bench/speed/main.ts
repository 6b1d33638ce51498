// Measures the targets of README.md here, and prints them as Markdown tables.

import { cpus, loadavg } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import { onExit } from 'signal-exit';
import { messageOf } from '../../src/system/errors.ts';
import { parseRequest, type Request, USAGE } from './options.ts';
import { Rig } from './rig.ts';
import type { Options, Row } from './row.ts';
import { memory } from './rows/memory.ts';
import { edit, readOnly, shell } from './rows/overhead.ts';
import { formatLine, HEADER } from './table.ts';
import { type Measurement, measureProject, type WaitingOptions } from './waiting/measurement.ts';
import { summarise } from './waiting/summary.ts';

const ROWS: Record<string, Row> = { 'read-only': readOnly, edit, shell, memory };

const request = readRequest();
const machine = `${cpus().length} x ${cpus()[0]?.model}, ${process.platform}, load ${loadavg()[0]?.toFixed(1)}`;
console.log(`Node ${process.version}; ${machine}\n`);
const began = Date.now();
if (request.kind === 'projects') await measureProjects(request.repos, request.options);
else await measureRows(request.only ?? Object.keys(ROWS), request.options);
console.log(`\nThe run took ${Math.round((Date.now() - began) / 1000)} s.`);

async function measureProjects(repos: readonly string[], options: WaitingOptions): Promise<void> {
  const measurements: Measurement[] = [];
  for (const repo of repos) {
    await withRig(new Rig(repo), repo, async (rig) => {
      measurements.push(await measureProject(rig, options, console.error));
    });
  }
  if (measurements.length > 0) console.log(`Seed ${options.seed}.\n\n${summarise(measurements)}`);
  if (measurements.some(({ steps }) => steps.some(({ isAsExpected }) => !isAsExpected))) process.exitCode = 1;
}

async function measureRows(names: readonly string[], options: Options): Promise<void> {
  console.log(`Generated projects at scale ${options.scale}.\n\n${HEADER}`);
  for (const name of names) {
    await withRig(new Rig(), name, async (rig) => {
      for (const line of ROWS[name]?.(rig, options) ?? []) console.log(formatLine(line));
    });
  }
}

async function withRig(rig: Rig, subject: string, measure: (rig: Rig) => Promise<void>): Promise<void> {
  const forget = onExit(() => rig.dispose());
  try {
    await measure(rig);
  } catch (error) {
    console.error(`${subject} could not be measured: ${messageOf(error)}`);
    process.exitCode = 1;
  } finally {
    // A row is synchronous, so this is where a Ctrl-C gets its turn.
    await delay(1);
    forget();
    rig.dispose();
  }
}

function readRequest(): Request {
  try {
    // npm runs a script in the package's folder, and says in INIT_CWD where the user was.
    const parsed = parseRequest(process.argv.slice(2), process.env.INIT_CWD ?? process.cwd());
    const unknown = parsed.kind === 'rows' && parsed.only?.find((name) => !(name in ROWS));
    if (unknown) throw new Error(`There is no row "${unknown}". Rows: ${Object.keys(ROWS).join(', ')}`);
    return parsed;
  } catch (error) {
    console.error(`${messageOf(error)}\n${USAGE}`);
    process.exit(2);
  }
}
