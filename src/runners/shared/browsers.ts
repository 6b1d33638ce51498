// The tools of browser and end-to-end suites. They need a running application, and mostly its database.

import { basename } from 'node:path';
import { isWrapper } from '../../shell/program-position.ts';
import { parseScript } from '../../shell/syntax.ts';

const TOOL =
  /^(playwright|cypress|wdio|nightwatch|testcafe|karma|protractor|codeceptjs|detox|start-server-and-test)(?=@|$)/;

export function browserToolOf(argv: readonly string[]): string | undefined {
  const words = argv.map((word) => basename(word));
  const candidates = isWrapper(words[0] ?? '') ? words : words.slice(0, 1);
  return candidates.map((word) => TOOL.exec(word)?.[1]).find(Boolean);
}

/** Those that the lines of a script or a recipe call. */
export function browserToolsIn(script: string): string[] {
  const lines = script.split('\n').filter((line) => line.split(/[\s/]/).some((word) => TOOL.test(word)));
  const calls = lines.flatMap((line) => parseScript(line.replace(/^[\w@/ :-]+: /, '')).commands);
  return [...new Set(calls.flatMap(({ argv }) => browserToolOf(argv) ?? []))];
}
