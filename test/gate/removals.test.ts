import { expect, test } from 'vitest';
import { removedTexts } from '../../src/gate/plan/removals.ts';

test.each([
  ['/p', 'src/app/cart/page.tsx', ['/cart']],
  ['/app', 'src/app/cart/page.tsx', ['/cart']],
  ['/app', 'lib/server.ts', []],
])('in a project at %s, deleting %s removes the routes %j', (root, name, routes) => {
  const removals = removedTexts({ path: `${root}/${name}`, before: 'export {};\n', after: undefined }, root);
  expect(removals.map(({ text }) => text)).toEqual(routes);
});
