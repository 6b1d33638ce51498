// Before release 27, jest has none of the parts that our probe enters. Its own report still has a result for each test.

import { existsSync, readFileSync } from 'node:fs';
import { literalPattern } from '../../../system/patterns.ts';
import { currentPlan, guarded, record, takePlan } from './channel.ts';
import { changeOwnFlags } from './flags.ts';
import { traceRequires, tracerFlags } from './loads.ts';

interface Report {
  testResults: {
    name: string;
    message: string;
    status: string;
    startTime: number;
    endTime: number;
    assertionResults: { ancestorTitles?: string[]; title: string; status: string; failureMessages: string[] }[];
  }[];
}

export function instrumentOldJest(): void {
  takePlan();
  const path = `${currentPlan().events}.json`;
  leaveOutFiles();
  changeOwnFlags({
    switches: /^(-[ub]|--(watch(-?all)?|update-?snapshot|ci|(collect-?)?coverage|bail|json|pass-?with-?no-?tests))$/i,
    valued: [[/^--output-?file$/i, /./]],
    add: ['--ci', '--coverage=false', '--passWithNoTests', '--json', `--outputFile=${path}`],
  });
  traceRequires();
  process.execArgv.push(...tracerFlags());
  // A run that wrote no report has had no sign of life either, and is then repeated without the probe.
  process.on(
    'exit',
    guarded(() => {
      if (!existsSync(path)) return;
      record({ type: 'search', found: 0 });
      recordReport(JSON.parse(readFileSync(path, 'utf8')) as Report);
    }),
  );
}

/** jest runs the files that match any of its patterns, so each is narrowed. A word after an option may be that option's value. */
function leaveOutFiles(): void {
  const { skip } = currentPlan();
  if (skip.length === 0) return;
  const others = `^(?!(?:${skip.map(literalPattern).join('|')})$)`;
  const args = process.argv.splice(2);
  const isWord = (arg: string): boolean => !arg.startsWith('-') || /^--test-?path-?pattern/i.test(arg);
  const isPattern = (arg: string, at: number): boolean => !arg.startsWith('-') && !/^-[^=]*$/.test(args[at - 1] ?? '');
  const narrowed = args.map((arg, at) => (isPattern(arg, at) ? `${others}.*(?:${arg})` : arg));
  process.argv.push(...(args.some(isWord) ? narrowed : [others, ...args]));
}

function recordReport({ testResults }: Report): void {
  for (const { name: file, message, status, startTime, endTime, assertionResults } of testResults) {
    record({ type: 'loading', path: file, at: startTime });
    for (const { ancestorTitles = [], title, status: said, failureMessages } of assertionResults) {
      const [stack = ''] = failureMessages;
      const outcome = said === 'passed' || said === 'failed' ? said : 'skipped';
      const error = outcome === 'failed' ? { message: stack, stack } : undefined;
      record({ type: 'test', file, names: [...ancestorTitles, title], status: outcome, error, at: endTime });
    }
    if (status === 'failed' && assertionResults.every((test) => test.status !== 'failed'))
      record({
        type: 'fault',
        file,
        error: { message: message.replace(/^.*Test suite failed to run\s*/s, ''), stack: message },
      });
    record({ type: 'end', file });
  }
  if (testResults.some(({ status }) => status === 'failed')) record({ type: 'excused' });
}
