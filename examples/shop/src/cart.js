import * as price from './price.js';

/** @type {(items: number[], percent: number) => number} */
export function total(items, percent) {
  const sum = items.reduce((cents, item) => cents + item, 0);
  return price.discount(sum, percent);
}
