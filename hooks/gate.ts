// The pi extension.

import { createEditToolDefinition, createWriteToolDefinition, type ExtensionAPI } from '@mariozechner/pi-coding-agent';
import { installGate } from '../src/harnesses/pi/extension.ts';

export default function gate(pi: ExtensionAPI): void {
  installGate(pi, { edit: createEditToolDefinition, write: createWriteToolDefinition });
}
