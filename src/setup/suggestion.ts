// Where no runner is found, a project's CI workflow or README often says how it is tested.

import { join } from 'node:path';
import { allWorkflowSteps } from '../checks/finding/recipes.ts';
import { sortCommand } from '../commands/sorting.ts';
import { parseScript, quoteWord } from '../commands/syntax.ts';
import { UNKNOWN } from '../runners/make/variables.ts';
import type { Context } from '../sessions/context.ts';
import { entriesOf, readText } from '../system/files.ts';
import { relativePosix } from '../system/paths.ts';
import { WorkspaceView } from '../workspace/view.ts';

export interface Suggestion {
  command: string;
  /** Where it is written. */
  source: string;
}

const GUIDE = /^(readme|contributing|development|hacking)(\.(md|markdown|txt))?$/i;
const CODE = /^ *```.*\n([\s\S]*?)^ *```|^(?: {4}|\t)(.*)|`([^`\n]+)`/gm;
const NAMES_TESTS = /(^|[/_:-])(run-?)?(tests?|specs?)($|[._:-])|^prove$/i;
const NO_TEST_RUN = /^(cd|echo|cat|mkdir|rm|cp|mv|git|export|import|from|test|\[|sudo|curl|wget|#.*)$/;

export function suggestTestCommand({ here, env, blobs }: Context): Suggestion | undefined {
  const { root } = here;
  const inWorkflows = allWorkflowSteps(root, new WorkspaceView(here, env, blobs, new Map())).flatMap(
    ({ script, dir }) =>
      testLinesIn(script).map((line) => ({
        command: dir === root ? line : `cd ${quoteWord(relativePosix(root, dir))} && ${line}`,
        source: 'the CI workflow',
      })),
  );
  const inGuides = entriesOf(root)
    .filter(({ name }) => GUIDE.test(name))
    .flatMap(({ name }) => {
      const code = [...readText(join(root, name)).replaceAll('\r', '').matchAll(CODE)].map((match) =>
        match.slice(1).join(''),
      );
      return code.flatMap(testLinesIn).map((command) => ({ command, source: name }));
    });
  return [...inWorkflows, ...inGuides][0];
}

function testLinesIn(script: string): string[] {
  const lines = script.replace(/\\\n\s*/g, ' ').split('\n');
  return lines
    .map((line) => line.replace(/^\s*\$ /, '').trim())
    .filter((line) => !line.includes(UNKNOWN) && !/[\p{C}<]/u.test(line) && runsTests(line));
}

function runsTests(line: string): boolean {
  const { commands, understood } = parseScript(line);
  const sorted = sortCommand(line);
  const [program = '', first = '', second = ''] = commands.at(-1)?.argv ?? [];
  // A bare word or folder is more likely prose than a command.
  const words = first ? [program, first, second] : program.startsWith('./') ? [program] : [];
  const isNamedSo = !NO_TEST_RUN.test(program) && !sorted.builds && words.some((word) => NAMES_TESTS.test(word));
  return understood && (sorted.runsTests || isNamedSo);
}
