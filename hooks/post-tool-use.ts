#!/usr/bin/env node
// Claude Code's PostToolUse hook, and those after it: judges the change. The same as `keepgreen hook claude-code`.

process.argv.splice(2, 0, 'hook', 'claude-code');
void import('../src/cli/bin.ts');
