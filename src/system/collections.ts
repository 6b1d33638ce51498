/** `start`, and all that `next` leads to from there, nearest first. */
export function reachable<T>(start: Iterable<T>, next: (item: T) => Iterable<T>): Set<T> {
  // A set visits what is added while it is walked, which makes this a breadth-first search.
  const reached = new Set(start);
  for (const item of reached) for (const other of next(item)) reached.add(other);
  return reached;
}

/** Each item, under each of its keys. */
export function indexBy<T>(items: Iterable<T>, keysOf: (item: T) => Iterable<string>): Map<string, T[]> {
  const index = new Map<string, T[]>();
  for (const item of items) {
    for (const key of new Set(keysOf(item))) {
      if (!index.has(key)) index.set(key, []);
      index.get(key)?.push(item);
    }
  }
  return index;
}

export function remembered<T>(compute: (key: string) => T): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => {
    const value = known.get(key) ?? compute(key);
    known.set(key, value);
    return value;
  };
}

/** `items`, less one for each of `others` that has the same key. */
export function without<T>(items: readonly T[], others: readonly T[], keyOf: (item: T) => string): T[] {
  const left = indexBy(others, (item) => [keyOf(item)]);
  return items.filter((item) => left.get(keyOf(item))?.pop() === undefined);
}
