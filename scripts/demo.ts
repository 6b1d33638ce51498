// Plays an agent's session on a copy of examples/shop, and prints what keepgreen answers.
// With --picture, it also draws the session as the README's picture.

import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { drawTerminal } from './demo/picture.ts';
import { type Edit, withSession } from './demo/session.ts';

const PICTURE = 'docs/demo.svg';

const EDITS: [title: string, edit: Edit][] = [
  ['The agent starts a rename', { path: 'src/price.js', from: 'function discount', to: 'function discounted' }],
  ['It finishes the rename', { path: 'src/cart.js', from: 'price.discount', to: 'price.discounted' }],
  ['It makes a mistake', { path: 'src/price.js', from: 'return cents - ', to: 'return cents + ' }],
  [
    'It adds a case, and no test for it',
    { path: 'src/price.js', from: '  return', to: '  if (percent > 100) {\n    return 0;\n  }\n  return' },
  ],
];

const { values } = parseArgs({ options: { picture: { type: 'boolean' } } });
const scenes: string[] = [];

await withSession('examples/shop', async (session) => {
  for (const [title, edit] of EDITS) {
    show(`# ${title}\n> ${edit.path}: ${quote(edit.from)} becomes ${quote(edit.to)}`, await session.edit(edit));
  }
  show('# It stops, and you get a receipt', await session.stop());
  if (values.picture) writeFileSync(PICTURE, drawTerminal(scenes.join('\n\n')));
  show('$ keepgreen report', await session.run(['report']));
});

function show(action: string, answer: string): void {
  scenes.push(`${action}\n${answer}`);
  console.log(`\n${scenes.at(-1)}`);
}

function quote(code: string): string {
  return `"${code.replace(/\s+/g, ' ').trim()}"`;
}
