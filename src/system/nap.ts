/** Blocks this thread. For waits so short that a timer would cost more than they do. */
export function nap(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}
