import type { DataProject } from './project.ts';

const PORT = String.raw`[1-9]\d{3,4}\b`;
const FIXED_PORT = new RegExp(
  [
    String.raw`\.listen\(\s*(\{\s*port:\s*)?${PORT}`,
    String.raw`(\.bind|Server|create_server)\(\s*\(\s*["'][\w.:]*["'],\s*${PORT}`,
    String.raw`\b(run|serve|start_server|make_server)\(.*\bport\s*=\s*${PORT}`,
    String.raw`(\bgo (func\(\) \{\s*)?.*ListenAndServe|\.Listen|Listener::bind)\(("tcp\d?",\s*)?"[\w.]*:${PORT}`,
    String.raw`(ServerSocket|TCPServer\.new)\((["'][\w.]*["'],\s*)?${PORT}`,
    'DEFINED_PORT',
  ].join('|'),
);
const STARTS_SERVICE =
  /docker[ -]compose\b.*\b(up|run|exec)\b|\bdocker (run|exec)\b|start-server-and-test|emulators:exec/;

/** Whether the tests take a port or a service that the person's own programs may want meanwhile. */
export function takesService({ setup, testsHave }: DataProject): boolean {
  return setup.some(({ text }) => STARTS_SERVICE.test(text)) || testsHave(FIXED_PORT);
}
