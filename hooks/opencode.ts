// The OpenCode plugin. OpenCode starts every export of a plugin file, so that file passes on one of these.

import { type Hooks, type Host, hooksFor } from '../src/harnesses/opencode/plugin.ts';

export const gate = async (host: Host): Promise<Hooks> => hooksFor(host, []);

export const gateTrustedOnly = async (host: Host): Promise<Hooks> => hooksFor(host, ['--trusted-only']);
