// The tool that `mcp_tool` hooks call. It gets no event, but only the fields that the hook names, each as text.

import { attempt } from '../../../system/errors.ts';

export const HOOK_TOOL = 'hook';

const TEXT_FIELDS = [
  'hook_event_name',
  'session_id',
  'agent_id',
  'cwd',
  'transcript_path',
  'tool_name',
  'tool_use_id',
  'error',
];
const JSON_FIELDS = ['tool_input', 'tool_response', 'tool_calls', 'duration_ms'];

/** The `input` of a hook. */
export const HOOK_INPUT: Readonly<Record<string, string>> = Object.fromEntries(
  [...TEXT_FIELDS, ...JSON_FIELDS].map((name) => [name, `\${${name}}`]),
);

/** The event as a command hook would have read it. A field that it lacks has come as empty text. */
export function eventOf(input: Readonly<Record<string, unknown>>): Record<string, unknown> {
  const fieldsOf = (names: string[], read: (text: string) => unknown): [string, unknown][] =>
    names.map((name) => [name, input[name] ? read(String(input[name])) : undefined]);
  return Object.fromEntries([
    ...fieldsOf(TEXT_FIELDS, String),
    ...fieldsOf(JSON_FIELDS, (text) => attempt((): unknown => JSON.parse(text))),
  ]);
}
