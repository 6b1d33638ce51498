import { expect, test } from 'vitest';
import { numberedDiff } from '../../src/harnesses/pi/edit-preview.ts';

test("an edit's diff is numbered as pi numbers its own", () => {
  expect(numberedDiff('a\nb\nc', 'a\nx\ny\nc')).toBe(' 1 a\n-2 b\n+2 x\n+3 y\n 3 c');
});
