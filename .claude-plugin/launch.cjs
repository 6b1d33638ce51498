// The plugin's hook. A plugin that came straight from git has no dist/, and Claude Code runs no build script.

const { existsSync } = require('node:fs');
const { join } = require('node:path');

const program = join(__dirname, '..', 'dist', 'keepgreen.cjs');

if (existsSync(program)) require(program);
else require('./first-call.cjs').buildAndAnswer(program);
