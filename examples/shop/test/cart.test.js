import assert from 'node:assert/strict';
import { test } from 'node:test';
import { total } from '../src/cart.js';

test('takes ten percent off', () => {
  assert.equal(total([400, 600], 10), 900);
});

test('an empty cart is free', () => {
  assert.equal(total([], 10), 0);
});
