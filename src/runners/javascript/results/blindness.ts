import type { Event } from './events.ts';

const SIGNS_OF_LIFE: Event['type'][] = ['loading', 'test', 'fault', 'end'];

/** Why the events of a run that ended say nothing of its tests, if that is so. `probes` is their folder. */
export function whyBlind(events: readonly Event[], probes: string): string | undefined {
  for (const event of events) {
    if (event.type === 'probe-failure') return event.reason;
    if (event.type === 'fault' && blames(event.error, probes)) return event.error.message.split('\n', 1).join();
  }
  const searches = events.flatMap((event) => (event.type === 'search' ? event.found : []));
  const hadNothingToRun = searches.length > 0 && searches.every((found) => found === 0);
  if (hadNothingToRun || events.some(({ type }) => SIGNS_OF_LIFE.includes(type))) return undefined;
  return events.length > 0 ? 'the tool reported nothing to the probe' : 'the probe did not recognize the tool';
}

/** Deeper in a stack, a probe only called the code that threw. */
function blames({ message, stack }: { message: string; stack: string }, probes: string): boolean {
  const [headline = ''] = message.split('\n');
  return headline.includes(probes) || !!/^\s*at .*/m.exec(stack)?.[0].includes(probes);
}
