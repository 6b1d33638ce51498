import { expect, test } from 'vitest';
import { outline } from '../../src/runners/go/outline.ts';

test('a test goes on after a line that ends in false', () => {
  const source = `package a

func TestFind(t *testing.T) {
	found := false
	for _, name := range names {
		if name == "a" {
			found = true
		}
	}
	check(t, found)
}
`;
  expect(outline('/p/a_test.go', source).tests).toEqual([{ name: 'TestFind', from: 3, to: 11 }]);
});
