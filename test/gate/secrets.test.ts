import { expect, test } from 'vitest';
import { runEnvironment } from '../../src/gate/execution/run-environment.ts';
import { createMask } from '../../src/system/masking.ts';

const TOKEN = 'made-up-token-123456';

test.each([
  ['a secret variable', { API_TOKEN: TOKEN }, {}, `got '${TOKEN}'`, "got '[API_TOKEN]'"],
  ['any name in a .env file', {}, { BILLING: TOKEN }, `${TOKEN}!`, '[BILLING]!'],
  ['a value that a tool has cut', { API_TOKEN: TOKEN }, {}, "'made-up-t...3456'", "'[API_TOKEN]...[API_TOKEN]'"],
  ['the password in an address', { DB: 'mysql://me:s3cr3t@db/x' }, {}, 'me:s3cr3t@db', 'me:[DB]@db'],
  ['a value in a URL', { A_SECRET: 'a/b+c/d=' }, {}, '?s=a%2Fb%2Bc%2Fd%3D', '?s=[A_SECRET]'],
  ['each line of a key', {}, { KEY: 'MIIEvQIBAD\nAoIBAQC7VJ' }, 'AoIBAQC7VJ', '[KEY]'],
  [
    'a word, but not inside another',
    {},
    { PASSWORD: 'postgres' },
    'postgresql to_postgres postgres',
    'postgresql to_postgres [PASSWORD]',
  ],
])('masks %s', (_, variables, fromFiles, text, masked) => {
  expect(createMask(Object.entries(variables), Object.entries(fromFiles))(text)).toBe(masked);
});

test('ordinary values stay readable', () => {
  const variables = {
    SSH_AUTH_SOCK: '/tmp/agent.1',
    PWD: 'anywhere',
    USE_AUTH: 'enabled',
    DB_PASSWORD: 'password',
    BUILD: TOKEN,
  };
  const fromFiles = { MODE: 'development', HOST: 'http://localhost:5173', PORT: '123456', NAME: 'The Shop' };
  const text = Object.values({ ...variables, ...fromFiles }).join(' ');
  expect(createMask(Object.entries(variables), Object.entries(fromFiles))(text)).toBe(text);
});

test.each([
  'OPENAI_API_KEY',
  'SOME_NEW_LAB_API_KEY',
  'ANTHROPIC_AUTH_TOKEN',
  'CLAUDE_CODE_OAUTH_TOKEN',
  'AWS_ACCESS_KEY_ID',
  'AWS_SECRET_ACCESS_KEY',
  'AWS_PROFILE',
  'GOOGLE_APPLICATION_CREDENTIALS',
  'AZURE_CLIENT_SECRET',
  'HF_TOKEN',
])('%s reaches a run only if the setting env names it', (name) => {
  expect(runEnvironment({ [name]: TOKEN })).not.toHaveProperty(name);
  expect(runEnvironment({}, { [name]: TOKEN })[name]).toBe(TOKEN);
});

test("an application's own variables reach a run", () => {
  const own = { SECRET_KEY: 'x', AWS_REGION: 'x', DATABASE_URL: 'x', GITHUB_ACTIONS: 'x' };
  expect(runEnvironment(own)).toMatchObject(own);
});
