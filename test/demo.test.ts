import { execa } from 'execa';
import { expect, test } from 'vitest';
import { userEnv } from './support/project.ts';

test('the demo keeps its good edit, and reverts the other two', async () => {
  const { stdout } = await execa('npm', ['run', 'demo'], { env: userEnv, extendEnv: false });
  expect(stdout.match(/^(OK|REVERTED)/gm)).toEqual(['OK', 'REVERTED', 'REVERTED']);
  expect(stdout).toMatch(/cents - Math\.round\(\(cents \* percent\) \/ 100\);$/);
});
