import { expect, test } from 'vitest';
import { quotePath } from '../../src/commands/syntax.ts';
import { shellScript } from '../../src/system/process.ts';

test('a script reaches cmd with its own quotes as they were written', () => {
  expect(shellScript('node "check it.js"', [], 'win32')).toEqual({
    file: 'cmd.exe',
    args: ['/d', '/s', '/c', '"node "check it.js""'],
    isVerbatim: true,
  });
});

test('a path is quoted for the shell that runs our scripts', () => {
  expect([quotePath('C:\\my shop', 'win32'), quotePath('/my shop', 'linux')]).toEqual(['"C:\\my shop"', "'/my shop'"]);
});
