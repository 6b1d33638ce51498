/** @type {(cents: number, percent: number) => number} */
export function discount(cents, percent) {
  return cents - (cents * percent) / 100;
}
