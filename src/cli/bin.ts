#!/usr/bin/env node
// The `keepgreen` command.

import { callGate } from './client.ts';
import { Streams } from './streams.ts';

void callGate(process.argv.slice(2), new Streams()).then(({ code, isByDaemon }) => {
  if (isByDaemon) process.exit(code);
  process.exitCode = code;
});
