import fc from 'fast-check';
import { expect, it } from 'vitest';
import { MAX_REQUEST_BYTES, parseRequests } from '../../src/edits/request.ts';
import { Rejection } from '../../src/system/rejection.ts';

const entry = { oldText: 'x', newText: 'y' };
const replacing = (dialect, everywhere = false) => ({
  kind: 'replace',
  path: 'a',
  dialect,
  entries: [{ find: 'x', put: 'y', everywhere }],
});

it.each([
  [{ path: 'a', ...entry }, replacing('oldText')],
  [{ path: 'a', edits: [{ ...entry, replaceAll: true }] }, replacing('oldText', true)],
  [{ path: 'a', edits: JSON.stringify([entry]) }, replacing('oldText')],
  [{ file_path: 'a', old_string: 'x', new_string: 'y', replace_all: true }, replacing('old_string', true)],
  [{ file_path: 'a', edits: [{ old_string: 'x', new_string: 'y' }] }, replacing('old_string')],
  [
    { file_path: 'a', content: '' },
    { kind: 'write', path: 'a', content: '' },
  ],
  [
    { path: 'a', delete: true },
    { kind: 'delete', path: 'a' },
  ],
])('reads %j as a value, as text and in an array', (shape, request) => {
  expect(parseRequests(shape)).toEqual([request]);
  expect(parseRequests(`\uFEFF ${JSON.stringify([shape, shape])}\n`)).toEqual([request, request]);
});

it.each([
  ['The input is empty', ' \n'],
  ['not valid JSON: it is cut off', '{"path": "a", "edits": ['],
  ['not valid JSON at "oops}"', '{"path": "a", oops}'],
  ['neither JSON nor a diff', 'please fix it'],
  ['names no file', []],
  ['The request must be an object', null],
  ['Request 2: path is missing', [{ path: 'a', ...entry }, entry]],
  ['path is empty', { path: '', content: '' }],
  ['path holds a NUL', { path: 'a\0', content: '' }],
  ['path and file_path differ', { path: 'a', file_path: 'b', content: '' }],
  ['has nothing to do', { path: 'a', edits: [] }],
  ['edits must be an array', { path: 'a', edits: 3 }],
  ['entry 2: newText must be a string', { path: 'a', edits: [entry, { oldText: 'x', newText: 1 }] }],
  ['unexpected key "replace_all"', { path: 'a', ...entry, replace_all: true }],
  ['unexpected key "content"', { path: 'a', delete: true, content: '' }],
  ['delete must be true', { path: 'a', delete: false }],
  ['oldText is not valid Unicode', { path: 'a', oldText: '\ud83d', newText: '' }],
])('rejects with: %s', (message, input) => {
  expect(() => parseRequests(input)).toThrow(message);
});

it('rejects a change over the size limit', () => {
  expect(() => parseRequests({ path: 'a', content: 'x'.repeat(MAX_REQUEST_BYTES + 1) })).toThrow('over 64 MB');
});

it('throws nothing but rejections, in ASCII', () => {
  const key = fc.constantFrom('path', 'edits', 'oldText', 'newText', 'old_string', 'content', 'delete', 'é');
  const property = fc.property(fc.anything({ key }), (input) => {
    try {
      parseRequests(input);
    } catch (error) {
      expect(error).toBeInstanceOf(Rejection);
      expect(error.message).toMatch(/^[ -~]+$/);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
