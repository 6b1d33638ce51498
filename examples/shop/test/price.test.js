import assert from 'node:assert/strict';
import { test } from 'node:test';
import { discount } from '../src/price.js';

test('ten percent off', () => {
  assert.equal(discount(1000, 10), 900);
});
