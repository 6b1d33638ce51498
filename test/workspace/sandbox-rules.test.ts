import * as fs from 'node:fs';
import { expect, test } from 'vitest';
import { claudeSandbox } from '../../src/harnesses/claude-code/sandbox.ts';
import { geminiSandbox } from '../../src/harnesses/gemini-cli/sandbox.ts';
import { accessAt, orderRules } from '../../src/system/sandbox/path-rules.ts';
import { withPlaceholders } from '../../src/workspace/state/placeholders.ts';
import { Store } from '../../src/workspace/state/store.ts';
import { createProject } from '../support/project.ts';

function policyOf({ user = {}, project: own = {} }) {
  const project = createProject({ '.claude/settings.json': JSON.stringify(own) });
  project.write('../home/.claude/settings.json', JSON.stringify(user));
  const policy = claudeSandbox({ cwd: project.root, env: { HOME: project.outside('home') } });
  return policy && { ...policy, accessTo: (name) => accessAt(orderRules(policy), project.path(name)) };
}
const on = (filesystem, more) => ({ sandbox: { enabled: true, filesystem, ...more } });
const LOCKED = { allowUnsandboxedCommands: false };

test.each([
  ['src/a.py', 'write', { project: on() }],
  ['.claude/settings.json', 'read', { project: on() }],
  ['../other', 'read', { project: on() }],
  ['../home/.ssh/id', 'none', { project: on() }],
  ['../home/.m2/x', 'write', { user: on({ allowWrite: ['~/.m2'] }) }],
  ['../other', 'write', { user: on(), project: on({ allowWrite: ['../other'] }) }],
  ['../other', 'read', { user: on({}, LOCKED), project: on({ allowWrite: ['../other'] }) }],
  ['a/b/c', 'read', { project: on({ denyWrite: ['a'], allowWrite: ['a/b'] }) }],
  ['a/b', 'none', { project: on({ deny: [{ path: ['a'] }, 7] }) }],
  ['a/b', 'read', { project: on({ ask: [{ path: 'a', access: 'write' }] }) }],
  ['a/b', 'write', { project: on({ denyRead: ['..'], allowRead: ['.'] }) }],
  ['../home/x', 'none', { user: on({ denyRead: ['~'] }), project: on({ allowRead: ['~/x'] }) }],
  ['.env', 'none', { project: { ...on(), permissions: { deny: ['Read(./.env)'] } } }],
  ['docs/a', 'read', { project: { ...on(), permissions: { deny: ['Edit(/docs)'] } } }],
])("in Claude Code's sandbox, %s gets %s under %j", (path, access, settings) => {
  expect(policyOf(settings).accessTo(path)).toBe(access);
});

test('a project can switch the sandbox off only where the user has not forbidden that', () => {
  const project = { sandbox: { enabled: false } };
  expect(policyOf({ user: on(), project })).toBeUndefined();
  expect(policyOf({ user: on({}, LOCKED), project })).toBeDefined();
});

test("Gemini CLI's tool sandbox is followed", () => {
  const project = createProject({});
  const env = { HOME: project.outside('home') };
  expect(geminiSandbox(project.root, env)).toBeUndefined();
  project.write('../home/.gemini/settings.json', '{ "security": { "toolSandboxing": true } }');
  expect(geminiSandbox(project.root, env)).toMatchObject({ writable: [project.root], hasNetwork: false });
});

test("a placeholder stays while any run holds it, and a person's own folder is left alone", async () => {
  const project = createProject({});
  fs.mkdirSync(project.path('.idea'));
  const holding = (use) =>
    withPlaceholders(new Store(project.outside('state')), ['.idea', 'a/b'].map(project.path), use);
  await holding(async (held) => {
    expect(held).toEqual([project.path('a')]);
    await holding(async () => {});
    expect(project.exists('a')).toBe(true);
  });
  expect(fs.readdirSync(project.root)).toEqual(['.idea']);
});
