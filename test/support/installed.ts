import { gatedProject } from './gated.ts';

/** A throwaway project as users gate it: `gate` and `exec` call the installed program, with the daemon on. */
export function installedProject(files, { env, ...options } = {}) {
  const project = gatedProject(files, { ...options, env: { KEEPGREEN_DAEMON: '1', ...env } });
  const call = async (command, args = [], input = '') => {
    const { stdout, stderr } = await project.cli([command, '--json', ...args], { input });
    if (!stdout) throw new Error(`keepgreen ${command} gave no verdict: ${stderr}`);
    return JSON.parse(stdout);
  };
  return {
    ...project,
    gate: {
      apply: (change) => call('apply', [], JSON.stringify(change)),
      check: () => call('check'),
      hold: () => call('hold'),
      resume: () => call('resume'),
    },
    exec: (command) => call('exec', ['--', 'bash', '-c', command]),
  };
}
