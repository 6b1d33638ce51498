import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { servedGroups } from '../../src/harnesses/claude-code/wiring.ts';
import { hookSplice } from '../../src/harnesses/shared/hook-splice.ts';
import { lineSplice } from '../../src/harnesses/shared/line-splice.ts';

const groupsFor = (command) => servedGroups(command, { trustedOnly: false });
const COMMAND = 'keepgreen hook claude-code';
const hooks = hookSplice('settings.json', groupsFor(COMMAND));
const THEIRS = '{ "hooks": [{ "type": "command", "command": "say done" }] }';

const isSubsequence = (part, whole) => [...whole].reduce((at, c) => at + Number(c === part[at]), 0) >= part.length;

const SETTINGS = {
  'an empty file': '',
  'only a comment': '// nothing yet',
  'only white space': '\n',
  'an empty object': '{}',
  'an empty object over two lines': '{\n}\n',
  'an object with only a comment': '{ // nothing yet\n}\n',
  'one line': '{"model":"m","env":{"A":"1"}}',
  'tabs, CRLF and a BOM': '\ufeff{\r\n\t"model": "m"\r\n}\r\n',
  'a comment after the last member': '{\n  "model": "m" // the "quick" one\n  /* more, later */\n}\n',
  'trailing commas': `{\n  "hooks": {\n    "Stop": [${THEIRS},],\n  },\n}\n`,
  'empty hooks': '{ "hooks": { }, "model": "m" }',
  'an empty event': '{ "hooks": { "Stop": [ ] } }',
  'other hooks': `{\n    "hooks": {\n        "Stop": [\n            ${THEIRS}\n        ],\n        "Notification": [7]\n    }\n}`,
};

function expectRoundTrip(original) {
  const wired = hooks.addTo(original);
  expect(hooks.stateIn(wired)).toBe('current');
  expect(hooks.removeFrom(wired, original)).toBe(original);
  return wired;
}

test.each(Object.entries(SETTINGS))('hooks go into settings with %s, and come out byte for byte', (_name, original) => {
  expect(hooks.stateIn(original)).toBe('absent');
  expect(isSubsequence(original.replace(/\s/g, ''), expectRoundTrip(original))).toBe(true);
});

test('hooks come out byte for byte, whatever stands between the tokens', () => {
  const tokens = `{ "a" : 1 , "hooks" : { "Stop" : [ { "hooks" : [ ] } ] , "SessionEnd" : [ ] } }`.split(' ');
  const gap = fc.constantFrom('', ' ', '\n', '\r\n\t', ' /* c, */', ' // "c"\n');
  const gaps = fc.array(gap, { minLength: tokens.length, maxLength: tokens.length });
  fc.assert(fc.property(gaps, (all) => void expectRoundTrip(tokens.map((token, i) => token + all[i]).join(''))));
});

test('new lines follow the indentation and line ends of the file', () => {
  const wired = hooks.addTo('{\r\n\t"model": "m"\r\n}\r\n');
  expect(wired).toContain('"model": "m",\r\n\t"hooks": {\r\n\t\t"SessionStart": [\r\n\t\t\t{');
  expect(wired).not.toMatch(/[^\r]\n/);
});

test('what the user added beside our hooks stays, even in our own group', () => {
  const settings = parse(hooks.addTo(''));
  const theirs = { type: 'command', command: 'say done' };
  settings.hooks.Stop[0].hooks.push(theirs);
  settings.hooks.SessionEnd.push({ hooks: [theirs] });
  const rest = hooks.removeFrom(JSON.stringify({ ...settings, model: 'm' }), '');
  expect(JSON.parse(rest)).toEqual({
    hooks: { Stop: [{ hooks: [theirs] }], SessionEnd: [{ hooks: [theirs] }] },
    model: 'm',
  });
});

test('a comment before our hook does not swallow what follows it', () => {
  const text = `{"hooks": {"Stop": [ // ours\n{"hooks": [{"command": "${COMMAND}"}]}, ${THEIRS}]}}`;
  expect(parse(hooks.removeFrom(text, '')).hooks.Stop).toEqual([JSON.parse(THEIRS)]);
});

test('hooks of another installation are stale', () => {
  const other = hookSplice('settings.json', groupsFor("node '/old place/dist/keepgreen.cjs' hook claude-code"));
  expect(hooks.stateIn(other.addTo(''))).toBe('stale');
});

test.each(['', 'a', 'a\n', 'a\r\nb'])('a marked line goes into %j and comes out', (original) => {
  const splice = lineSplice({ path: 'exclude', summary: 'a rule', mark: '# ours', line: '/x' });
  expect(splice.stateIn(splice.addTo(original))).toBe('current');
  expect(splice.removeFrom(splice.addTo(original), original)).toBe(original);
  expect(splice.removeFrom(`${splice.addTo(original)}later\n`, original)).toMatch(/^(a\s+(b\s+)?)?later\n$/);
});
