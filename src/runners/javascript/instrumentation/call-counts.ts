// V8's own count of the calls of each function.

import { type Profiler, Session } from 'node:inspector';

let session: Session | undefined;

/** A start walks the whole heap, and throws away all optimized code. */
export function startCounting(): void {
  if (session) return;
  session = new Session();
  session.connect();
  session.post('Profiler.enable');
  // Without `detailed`, V8 optimizes nothing.
  session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
}

/** The calls since the start, or since they were last taken. */
export function takeCounts(): Profiler.ScriptCoverage[] | undefined {
  let scripts: Profiler.ScriptCoverage[] | undefined;
  session?.post('Profiler.takePreciseCoverage', (error, coverage) => {
    if (!error) scripts = coverage.result;
  });
  return scripts;
}

/** Until then, no function that has run is freed. */
export function stopCounting(): void {
  session?.post('Profiler.stopPreciseCoverage');
  session?.disconnect();
  session = undefined;
}
