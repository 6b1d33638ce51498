// Wiring that a team has committed, in another form than this release writes.

import { expect, test } from 'vitest';
import { newcomer } from './newcomer.ts';

const CLAUDE_TOOLS = 'Edit|MultiEdit|Write|NotebookEdit|Bash|mcp__.+';
const GEMINI_TOOLS = 'replace|write_file|run_shell_command';

const WIRINGS = {
  'claude-code': {
    file: '.claude/settings.json',
    root: '$CLAUDE_PROJECT_DIR',
    events: 'SessionStart PostToolBatch Stop SubagentStart SubagentStop SessionEnd',
    tools: {
      PreToolUse: CLAUDE_TOOLS,
      PostToolUse: `${CLAUDE_TOOLS}|TodoWrite|TaskCreate|TaskUpdate`,
      PostToolUseFailure: CLAUDE_TOOLS,
    },
  },
  codex: {
    file: '.codex/hooks.json',
    root: '$(git rev-parse --show-toplevel 2>/dev/null || pwd)',
    events: 'SessionStart Stop',
    tools: { PreToolUse: 'apply_patch|Bash', PostToolUse: 'apply_patch|Bash' },
  },
  'gemini-cli': {
    file: '.gemini/settings.json',
    root: '.',
    events: 'SessionStart AfterAgent SessionEnd',
    tools: { BeforeTool: GEMINI_TOOLS, AfterTool: GEMINI_TOOLS },
  },
};

test.each(Object.keys(WIRINGS))('for %s, doctor names it, init renews it and uninstall removes it', async (name) => {
  const { file, root, events, tools } = WIRINGS[name];
  const hooks = [{ type: 'command', command: `node "${root}/node_modules/keepgreen/dist/keepgreen.cjs" hook ${name}` }];
  const older = JSON.stringify({
    hooks: Object.fromEntries([
      ...events.split(' ').map((event) => [event, [{ hooks }]]),
      ...Object.entries(tools).map(([event, names]) => [event, [{ matcher: `^(${names})$`, hooks }]]),
    ]),
  });
  const project = newcomer({ [file]: older });
  expect((await project.run('doctor')).text).toContain("install the project's dependencies");

  project.write('node_modules/keepgreen/package.json', '{}');
  expect((await project.run('doctor')).text).toContain(`${file} is wired by hand, by another release`);
  await project.run(`init --yes --harness ${name}`);
  expect((await project.run('doctor')).text).toContain(`wired in ${file}\n`);

  project.write(file, older);
  await project.run('uninstall --yes');
  expect(project.exists(file) && project.read(file)).not.toContain('keepgreen');
});
