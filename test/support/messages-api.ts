import type { Api, Reply, Told } from './scripted-model.ts';

export const messagesApi: Api = { path: /^\/v1\/messages(\?|$)/, toldBy, eventsOf };

function toldBy({ messages }): Told {
  const fresh = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
  const results = fresh
    .flatMap(({ content }) => content)
    .filter((block) => block.type === 'tool_result')
    .map((block) => ({ text: textOf(block), isError: block.is_error === true }));
  return { text: textOf(fresh), results };
}

function textOf(content) {
  if (typeof content === 'string') return content;
  return Array.isArray(content) ? content.map(textOf).join('\n') : textOf(content.text ?? content.content ?? '');
}

function eventsOf(reply: Reply, model: string, step: number) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const isWords = typeof reply === 'string';
  const blocks = isWords
    ? [{ start: { type: 'text', text: '' }, delta: { type: 'text_delta', text: reply } }]
    : [reply].flat().map(({ name, input }, index) => ({
        start: { type: 'tool_use', id: `toolu_${step}_${index}`, name, input: {} },
        delta: { type: 'input_json_delta', partial_json: JSON.stringify(input) },
      }));
  return [
    {
      type: 'message_start',
      message: { id: `msg_${step}`, type: 'message', role: 'assistant', model, content: [], usage },
    },
    ...blocks.flatMap(({ start, delta }, index) => [
      { type: 'content_block_start', index, content_block: start },
      { type: 'content_block_delta', index, delta },
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason: isWords ? 'end_turn' : 'tool_use' }, usage },
    { type: 'message_stop' },
  ];
}
