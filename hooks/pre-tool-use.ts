#!/usr/bin/env node
// Claude Code's PreToolUse hook: notes the files that a call may change. The same as `keepgreen hook claude-code`.

process.argv.splice(2, 0, 'hook', 'claude-code');
void import('../src/cli/bin.ts');
