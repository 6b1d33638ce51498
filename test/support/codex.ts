import { join, resolve } from 'node:path';
import { layOut, runHeadless, type Session } from './headless.ts';
import type { Api } from './scripted-model.ts';

const PROGRAM = resolve('test/programs/node_modules/@openai/codex/bin/codex.js');

const responsesApi: Api = {
  path: /^\/v1\/responses$/,
  toldBy({ input }) {
    const fresh = input.slice(input.findLastIndex(({ role, type }) => role === 'assistant' || /_call$/.test(type)) + 1);
    const textOf = (value) => (Array.isArray(value) ? value.map(({ text }) => text).join('\n') : value);
    const results = fresh
      .filter(({ output }) => output)
      .map(({ output }) => ({ text: textOf(output), isError: false }));
    return { text: fresh.map(({ output, content }) => textOf(output ?? content)).join('\n'), results };
  },
  eventsOf(reply, _model, step) {
    const items =
      typeof reply === 'string'
        ? [{ type: 'message', role: 'assistant', content: [{ type: 'output_text', text: reply }] }]
        : [reply].flat().map(({ name, input }, index) => ({
            name,
            namespace: name.endsWith('_agent') ? 'collaboration' : undefined,
            call_id: `call_${step}_${index}`,
            ...(name === 'apply_patch'
              ? { type: 'custom_tool_call', input: input.patch }
              : { type: 'function_call', arguments: JSON.stringify(input) }),
          }));
    const response = { id: `response_${step}` };
    return [
      { type: 'response.created', response },
      ...items.map((item) => ({ type: 'response.output_item.done', item })),
      { type: 'response.completed', response },
    ];
  },
};

const configFor = (modelUrl, project) => `
model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
features = { plugins = false, apps = false, multi_agent_v2 = true }
tools.update_plan.enabled = true
model_providers.mock = { name = "mock", base_url = "${modelUrl}/v1", wire_api = "responses" }
projects.${JSON.stringify(project)}.trust_level = "trusted"
`;

/** Runs the real Codex CLI. A person would trust the project's hooks once, in `/hooks`. */
export function runCodex(session: Session) {
  const launch = ({ home, modelUrl }) => {
    layOut(join(home, '.codex'), { 'config.toml': configFor(modelUrl, session.cwd) });
    return {
      argv: [PROGRAM, 'exec', '--sandbox', 'workspace-write', '--dangerously-bypass-hook-trust', 'go'],
      env: {},
    };
  };
  return runHeadless(session, launch, responsesApi);
}
