// OpenCode's plugin with a scripted host, which hands each event to the real command.

import { expect, test } from 'vitest';
import { type Host, hooksFor } from '../../src/harnesses/opencode/plugin.ts';
import { harnessProject } from './support.ts';

test('the stop tests what an unknown tool has changed, and a search causes no run', async () => {
  const project = harnessProject();
  const toasts: string[] = [];
  const host: Host = {
    directory: project.root,
    client: { tui: { showToast: async ({ body }) => toasts.push(body.message) } },
    $: (_, ...values) => ({
      json: async () => JSON.parse((await project.cli(['hook', 'opencode'], { input: String(values.at(-1)) })).stdout),
    }),
  };
  const workWith = async (tool: string): Promise<void> => {
    const hooks = hooksFor(host, []);
    await hooks['tool.execute.after']({ tool, sessionID: tool, callID: '1', args: {} }, { output: '' });
    await hooks.event({ event: { type: 'session.idle', properties: { sessionID: tool } } });
    await hooks.dispose();
  };
  project.write('a.txt', 'BAD');
  await workWith('grep');
  expect(toasts).toEqual([]);
  await workWith('files_save');
  expect(toasts).toEqual([expect.stringContaining('the suite red')]);
});
