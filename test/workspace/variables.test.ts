// biome-ignore-all lint/suspicious/noTemplateCurlyInString: this is the syntax under test
import { expect, test } from 'vitest';
import { expand } from '../../src/workspace/variables.ts';
import { edit, gatedProject } from '../support/gated.ts';

const known = { PASSWORD: 'p', URL: 'postgres://me:${PASSWORD}@db/shop', QUERIED: 'mysql://db/shop?ssl=1', A: '${A}x' };

test.each([
  ['${URL}_gate', 'postgres://me:p@db/shop_gate'],
  ['${QUERIED}_gate', 'mysql://db/shop_gate?ssl=1'],
  ['${MISSING:-5432}/${MISSING}', '5432/'],
  ['${A}', 'x'],
  ['pa$word', 'pa$word'],
])('%s is %s', (text, expanded) => {
  expect(expand(text, known)).toBe(expanded);
});

test("env takes a name from the caller's environment, and else from the .env files for development", async () => {
  const project = gatedProject(
    {
      'keepgreen.json': JSON.stringify({ testCommand: 'echo "$BOTH" > ../seen', env: { BOTH: '${ONE} ${TWO}' } }),
      '.env': 'ONE=file\nTWO=file\n',
      '.env.local': 'TWO=local\n',
      '.env.production': 'TWO=production\n',
      'a.txt': 'one\n',
    },
    { env: { ONE: 'caller' } },
  );
  await project.gate.apply(edit('a.txt', 'one', 'two'));
  expect(project.read('../seen')).toBe('caller local\n');
});
