/**
 * Gives the result of `run`, with what `readEvents` finds at its end. If the signal fires, that is what it found then: a
 * tool that is asked to end finishes or skips its other tests, which says nothing about them.
 */
export async function withEventsInTime<Result, Event>(
  signal: AbortSignal,
  readEvents: () => Event[],
  run: (soFar: () => Event[]) => Promise<Result>,
): Promise<{ result: Result; events: Event[] }> {
  let inTime: Event[] | undefined = signal.aborted ? [] : undefined;
  const note = (): void => {
    inTime = readEvents();
  };
  const soFar = (): Event[] => inTime ?? readEvents();
  signal.addEventListener('abort', note);
  try {
    const result = await run(soFar);
    return { result, events: soFar() };
  } finally {
    signal.removeEventListener('abort', note);
  }
}
