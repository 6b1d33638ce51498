/** @type {(cents: number, percent: number) => number} */
export const discount = (cents, percent) => cents - (cents * percent) / 100;
