// npm's `prepare`: builds the package. It is JavaScript, since it may have to fetch tsx first.

import { execSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';

/** npm hands its own flags down to scripts, and these must not apply to the build's packages. */
const IN_THIS_FOLDER = '--global=false --location=project --dry-run=false';
// npm 11.19 refuses this one in a project.
delete process.env.npm_config_allow_scripts;

// pi installs with --omit=dev, and `npm install --global` fetches nothing into its clone.
const lacksBuildTools = !existsSync('node_modules/tsx');
if (lacksBuildTools) run(`npm ci --include=dev --ignore-scripts --no-audit --no-fund ${IN_THIS_FOLDER}`);
else if (process.env.npm_command === 'ci') run('tsx scripts/install-test-tools.ts');

run('tsx scripts/build.ts');
run('tsx scripts/package/finish.ts');
if (process.env.npm_config_global === 'true') run('tsx scripts/package/unlink-clone.ts');
else if (lacksBuildTools) rmSync('node_modules', { recursive: true });

/**
 * Prints to stderr, since stdout is where `npm pack` names its tarball.
 * @param {string} command
 * @returns {void}
 */
function run(command) {
  execSync(command, { stdio: ['ignore', process.stderr, process.stderr] });
}
