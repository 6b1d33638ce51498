// How long the tests of each unit take. Recording them pays only where they are slow.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { readJson } from '../../system/json.ts';
import type { Event } from '../python/events.ts';
import type { Job, Unit } from '../runner.ts';

const SLOW_SECONDS = 1;

const durationsSchema = z.array(z.tuple([z.string(), z.number()]));

export function areSlow(units: readonly Unit[], job: Job): boolean {
  const known = readDurations(job);
  return units.reduce((sum, unit) => sum + (known.get(unit) ?? 0), 0) > SLOW_SECONDS;
}

/** `events` are those of a run that spared no test. */
export function noteDurations(events: readonly Event[], job: Job): void {
  const seconds = new Map<Unit, number>();
  const starts = new Map<string, number>();
  for (const event of events) {
    if (event.event !== 'start' && event.event !== 'result') continue;
    const { unit, name, at } = event;
    if (event.event === 'start') starts.set(`${unit}\n${name}`, at);
    else seconds.set(unit, (seconds.get(unit) ?? 0) + at - (starts.get(`${unit}\n${name}`) ?? at));
  }
  writeFileSync(pathIn(job), JSON.stringify([...new Map([...readDurations(job), ...seconds])]));
}

function readDurations(job: Job): Map<Unit, number> {
  return new Map(readJson(durationsSchema, pathIn(job)));
}

function pathIn({ cache }: Job): string {
  return join(cache, 'durations.json');
}
