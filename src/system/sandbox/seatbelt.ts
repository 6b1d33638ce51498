// The sandbox on macOS.

import type { Program } from '../process.ts';
import type { Access } from './path-rules.ts';
import type { Sandbox } from './sandbox.ts';

const BASE = `(version 1)
(deny default)
(allow process-exec process-fork sysctl-read ipc-posix-sem ipc-posix-shm pseudo-tty file-read*)
(allow signal process-info* (target same-sandbox))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo" "com.apple.system.notification_center"))
(allow file-write-data file-ioctl (regex #"^/dev/(null|zero|ptmx|ttys[0-9]+|fd/[0-9]+)$"))`;

const RULES: Record<Access, (filter: string) => string> = {
  write: (filter) => `(allow file-read* file-write* ${filter})`,
  read: (filter) => `(allow file-read* ${filter}) (deny file-write* ${filter})`,
  none: (filter) => `(deny file-read* file-write* ${filter}) (allow file-read-metadata ${filter})`,
};

/** In a profile the last rule that matches wins. */
export function inSeatbelt(program: Program, { tool, rules, hasNetwork, hasUnixSockets }: Sandbox): Program {
  const profile = [
    BASE,
    ...rules.map(({ path, access }) => RULES[access](`(subpath ${JSON.stringify(path)})`)),
    ...(hasNetwork ? ['(allow network* system-socket)'] : []),
    `(${hasUnixSockets ? 'allow' : 'deny'} network* (local unix-socket) (remote unix-socket))`,
  ];
  return { ...program, file: tool, args: ['-p', profile.join('\n'), '--', program.file, ...program.args] };
}
