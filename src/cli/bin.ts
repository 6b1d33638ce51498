#!/usr/bin/env node

void import('./main.ts').then(async ({ main }) => {
  process.exitCode = await main(process.argv.slice(2));
});
