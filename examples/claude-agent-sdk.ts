// Gates an agent of the Claude Agent SDK. In a project: npx tsx claude-agent-sdk.ts "Rename area to surface"

import { query } from '@anthropic-ai/claude-agent-sdk';
import { claudeAgentHooks, createGate } from 'keepgreen';

const run = query({
  prompt: process.argv[2] ?? 'Make the tests pass.',
  options: {
    hooks: claudeAgentHooks(),
    systemPrompt: { type: 'preset', preset: 'claude_code', append: await createGate().context() },
    // keepgreen grants nothing: what the agent may do is still decided here.
    permissionMode: 'acceptEdits',
  },
});

for await (const message of run) {
  if (message.type === 'result' && message.subtype === 'success') console.log(message.result);
}
