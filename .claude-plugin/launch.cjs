// Claude Code builds nothing, so a plugin that came straight from git has no dist/.

const { existsSync, readFileSync } = require('node:fs');
const { join } = require('node:path');

const program = join(__dirname, '..', 'dist', 'keepgreen.cjs');

if (existsSync(program)) {
  require(program);
} else if (JSON.parse(readFileSync(0, 'utf8')).hook_event_name === 'SessionStart') {
  const systemMessage =
    'The keepgreen plugin is not built, so no edit is tested. ' +
    'Remove it, and add it again from the folder of an installed keepgreen package: see docs/install.md.';
  console.log(JSON.stringify({ systemMessage }));
}
