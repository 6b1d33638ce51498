import { expect, test } from 'vitest';
import { scriptCommand } from '../../src/harnesses/shared/hook-command.ts';

test.each([
  ['C:\\Program Files\\nodejs\\node.exe', 'C:\\Ann Lee\\k.cjs', 'node "C:/Ann Lee/k.cjs"'],
  ['C:\\nvm\\node.exe', "C:\\O'Neil\\k.cjs", `C:/nvm/node.exe "C:/O'Neil/k.cjs"`],
  ['C:\\nvm\\node.exe', 'C:\\$work\\k.cjs', "C:/nvm/node.exe 'C:/$work/k.cjs'"],
])('on Windows, %s and %s make a command that starts with no quote', (node, script, command) => {
  expect(scriptCommand(node, script, 'win32')).toBe(command);
});

test('elsewhere, Node goes by its path, however it is spelled', () => {
  expect(scriptCommand('/my tools/node', '/k.cjs', 'linux')).toBe("'/my tools/node' /k.cjs");
});
