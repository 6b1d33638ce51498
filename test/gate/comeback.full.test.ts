import { expect, test } from 'vitest';
import { gatedProject, IN_STEPS } from '../support/gated.ts';

test('a shelved regression does not come back because the test that caught it was renamed', async () => {
  const testOf = (name, call, value) => `def test_${name}(): assert price.${call} == ${value}\n`;
  const { gate, read } = gatedProject({
    ...IN_STEPS,
    'pytest.ini': '[pytest]\npythonpath = .\n',
    'price.py': 'def sale(cents): return cents // 2\n',
    'test_price.py': `import price\n${testOf('sale', 'sale(10)', 5)}`,
  });
  const wrong = 'def sale(cents): return cents * 2\ndef tip(cents): return cents // 10\n';
  expect((await gate.apply({ path: 'price.py', content: wrong })).outcome).toBe('reverted');
  const content = `import price\n${testOf('half', 'sale(10)', 5)}${testOf('tip', 'tip(10)', 1)}`;
  await gate.apply({ path: 'test_price.py', content });
  expect(read('price.py')).not.toContain('* 2');
});
