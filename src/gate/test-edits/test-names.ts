// A test has one name in its source, and another in a run: with its suites before it and its parameters filled in.

/** What a table or a template fills in: `%s`, `$name`, `${expression}`. */
import { literalPattern } from '../../system/patterns.ts';

const PLACEHOLDER = /%[sdifjop#]|\$\{[^}]*\}|\$[\w.]+/;

/** Whether a test that ran as `runName` can be the one that is written as `writtenName`. */
export function isRunOf(writtenName: string, runName: string): boolean {
  const parts = writtenName.split(PLACEHOLDER).map(literalPattern);
  const pattern = new RegExp(`(^|::| > | - |[/.#])${parts.join('.*')}($|::| > | ?[/[(#])`, 's');
  return parts.some(Boolean) && pattern.test(runName);
}
