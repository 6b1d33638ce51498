// Loaded by the probes too, so it imports nothing.

/** Names a file that appears when the program is to end after the test in hand. */
export const END_VARIABLE = 'KEEPGREEN_END';
