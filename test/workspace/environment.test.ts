import { expect, onTestFinished, test } from 'vitest';
import { openContext } from '../../src/sessions/context.ts';
import { withCapitalNames } from '../../src/system/environment.ts';
import { temporaryFolder } from '../support/project.ts';

test.each([
  ['Path becomes PATH', 'win32', { Path: 'a', Temp: 'b' }, { PATH: 'a', TEMP: 'b' }],
  ['capitals win when they come last', 'win32', { Path: 'a', PATH: 'b' }, { PATH: 'b' }],
  ['capitals win when they come first', 'win32', { PATH: 'b', Path: 'a' }, { PATH: 'b' }],
  ["the project's own names stay", 'win32', { VITE_apiPath: 'a' }, { VITE_apiPath: 'a' }],
  ['elsewhere they are two variables', 'darwin', { Path: 'a', PATH: 'b' }, { Path: 'a', PATH: 'b' }],
])('%s', (_, platform, env, expected) => {
  expect(withCapitalNames(env, platform)).toEqual(expected);
});

test("on Windows, a copy of the environment that is given to the library keeps the user's PATH", () => {
  const folder = temporaryFolder();
  const platform = Object.getOwnPropertyDescriptor(process, 'platform');
  onTestFinished(() => void Object.defineProperty(process, 'platform', platform));
  Object.defineProperty(process, 'platform', { value: 'win32' });
  const { env, home } = openContext({ cwd: folder, env: { Path: 'tools', Keepgreen_Home: folder } });
  expect([env.PATH, home.dir.startsWith(folder)]).toEqual(['tools', true]);
});
