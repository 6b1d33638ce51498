// The real harnesses, in a home that a test has set up beforehand.

import * as fs from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { runHeadless } from '../support/headless.ts';

const CLAUDE_CODE = resolve('test/programs/node_modules/@anthropic-ai/claude-code/cli-wrapper.cjs');
const PI = resolve('node_modules/@mariozechner/pi-coding-agent/dist/cli.js');

export function harnessesOf({ root, home, gateEnv }, moreEnv = {}) {
  const env = {
    PATH: process.env.PATH,
    ...gateEnv,
    HOME: home,
    CLAUDE_CONFIG_DIR: join(home, '.claude'),
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_TELEMETRY: '1',
    DISABLE_AUTOUPDATER: '1',
    PI_OFFLINE: '1',
    PI_TELEMETRY: '0',
    ...moreEnv,
  };
  const manage =
    (program) =>
    (...args) =>
      execa(process.execPath, [program, ...args], { cwd: root, env, extendEnv: false, input: '' });
  return {
    /** Runs a command such as `claude plugin install`. */
    claude: manage(CLAUDE_CODE),
    pi: manage(PI),
    runClaudeCode: (script, { cwd = root, args = [] } = {}) =>
      runHeadless({ cwd, script, args }, ({ modelUrl }) => ({
        argv: [CLAUDE_CODE, '-p', 'go', '--permission-mode', 'acceptEdits'],
        env: { ...env, ANTHROPIC_BASE_URL: modelUrl, ANTHROPIC_API_KEY: 'made-up' },
      })),
    runPi: (script) =>
      runHeadless({ cwd: root, script }, ({ modelUrl }) => {
        const mock = { baseUrl: modelUrl, api: 'anthropic-messages', apiKey: 'made-up', models: [{ id: 'm' }] };
        fs.writeFileSync(join(home, '.pi/agent/models.json'), JSON.stringify({ providers: { mock } }));
        return { argv: [PI, '-p', '--provider', 'mock', '--model', 'm', 'go'], env };
      }),
  };
}
