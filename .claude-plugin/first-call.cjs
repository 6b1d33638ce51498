// Builds a plugin that came from git, at its first hook call.

const { execSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { tmpdir } = require('node:os');
const { dirname, join } = require('node:path');

const ROOT = dirname(__dirname);
const LOG = join(ROOT, 'build.log');
/** Claude Code gives the hook ten minutes. */
const BUILD_LIMIT_MS = 480_000;
const UNNEEDED = ['.git', 'node_modules', 'dist', 'bench'].map((name) => join(ROOT, name));

/**
 * A build that failed is tried again once per session, and not at every tool call.
 * @param {string} program
 * @returns {void}
 */
exports.buildAndAnswer = (program) => {
  const input = fs.readFileSync(0, 'utf8');
  if (JSON.parse(input).hook_event_name !== 'SessionStart' && fs.existsSync(LOG)) return;
  try {
    build();
  } catch (error) {
    // Another session may have been quicker.
    if (!fs.existsSync(program)) return reportFailure(error);
  }
  const args = [program, ...process.argv.slice(2)];
  process.exitCode = spawnSync(process.execPath, args, { input, stdio: ['pipe', 'inherit', 'inherit'] }).status ?? 1;
};

/**
 * Builds in a copy and renames the result into place, so that no other session runs half a build.
 * @returns {void}
 */
function build() {
  const log = fs.openSync(LOG, 'w');
  const copy = fs.mkdtempSync(join(tmpdir(), 'keepgreen-build-'));
  const draft = join(ROOT, `dist.${process.pid}`);
  try {
    fs.cpSync(ROOT, copy, { recursive: true, filter: (path) => !UNNEEDED.includes(path) });
    execSync('npm run prepare', { cwd: copy, stdio: ['ignore', log, log], timeout: BUILD_LIMIT_MS });
    fs.cpSync(join(copy, 'dist'), draft, { recursive: true });
    fs.renameSync(draft, join(ROOT, 'dist'));
  } finally {
    for (const folder of [copy, draft]) fs.rmSync(folder, { recursive: true, force: true });
  }
}

/**
 * @param {unknown} error
 * @returns {void}
 */
function reportFailure(error) {
  const reason = error instanceof Error ? error.message : String(error);
  const systemMessage =
    `The keepgreen plugin could not be built, so no edit is tested (${reason}). ` +
    `It needs npm and its registry, and tries again in the next session. See ${LOG}`;
  console.log(JSON.stringify({ systemMessage }));
}
