// The same small shop in every language, so that one edit breaks it in the same way under every runner.

export interface Project {
  runner: string;
  /** As an agent would type it. */
  command: string;
  files: Record<string, string>;
  /** The file that the edits go to. */
  source: string;
  /** An edit after which the source does not build or load, with the line and the words of the first real error. */
  malformed: { oldText: string; newText: string; line: string; error: string };
}

/** One test: `call` must give `expected`. */
export interface Check {
  name: string;
  call: string;
  expected: string;
}

export const STOCK: readonly string[] = Array.from({ length: 200 }, (_, n) => `item ${n} in stock`);

export const HALVES: readonly Check[] = Array.from({ length: 50 }, (_, n) => ({
  name: `half_of_order_${n + 10}`,
  call: `half(${600 * (n + 10)})`,
  expected: String(300 * (n + 10)),
}));

/** The 53 tests, by the topic of their file. `list` writes strings that are already quoted as a list. */
export function checksByTopic(list: (items: string) => string): [topic: string, checks: readonly Check[]][] {
  const stock = list(STOCK.map((item) => JSON.stringify(item)).join(', '));
  return [
    ['price', [{ name: 'total_takes_ten_percent_off', call: 'total(1000)', expected: '900' }]],
    ['parcel', [{ name: 'quote_for_a_small_parcel', call: 'quote(2000)', expected: '500' }]],
    ['stock', [{ name: 'catalogue_lists_every_item', call: 'catalogue()', expected: stock }]],
    ['halves', HALVES],
  ];
}
