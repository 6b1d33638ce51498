// The whole receipt of `report` and `verify`: as JSON, as text and as Markdown.

import { type Failure, isAboutData } from '../model/findings.ts';
import { isSwitchedOff, isUnchecked, outcomeOf, type RemarkKind, type Review } from '../model/review.ts';
import type { NamedTest } from '../model/verdict.ts';
import { describeCheckObstacle } from './checks.ts';
import { tally } from './failures.ts';
import type { Reader } from './reader.ts';
import { functionsOf, rangesOf } from './remarks.ts';
import { describeObstacle } from './sentences.ts';
import { describePassed, RED_AS_A_WHOLE } from './stop.ts';
import { count, fit, printable } from './text.ts';

/** Titles are our own words, and items may be a project's. */
type Section = [title: string, items: string[]];

const MOST_ITEMS = 30;
const MESSAGE_TOKENS = 60;
const UNTRIED: Record<RemarkKind, string> = {
  linesNotRun: 'which changed lines the tests run',
  testsPassingBefore: 'whether the new tests pass without the change',
  changesUnnoticed: 'which changes can be taken back unnoticed',
};

export function receiptAsJson(review: Review, reader: Reader): object {
  const located = <T extends { file?: string }>(item: T): T => ({ ...item, file: item.file && reader.path(item.file) });
  const named = ({ name, file, line, message }: Failure): NamedTest => located({ name, file, line, message });
  const { remarks } = review;
  return {
    outcome: outcomeOf(review),
    text: headOf(review),
    passed: review.passed,
    failures: review.failures.map(named),
    unproven: review.unproven.map(named),
    alreadyFailing: review.oldFailures.map(named),
    diagnostics: review.introduced.map(({ tool, file, line, message }) => located({ tool, file, line, message })),
    notRun: gapsOf(review, reader),
    filesNotLoaded: review.unreached.map(({ path }) => reader.path(path)),
    linesNotRun: remarks.linesNotRun.map(located),
    testsPassingBefore: remarks.testsPassingBefore.map(located),
    changesUnnoticed: remarks.changesUnnoticed.map(located),
    incomplete: remarks.incomplete,
    testsLost: review.lost.map(located),
    testsWeakened: review.changedExpectations.map(located),
    testsBlinded: review.blinded.map((test) =>
      located({ name: test.name, file: test.file, functions: functionsOf(test) }),
    ),
    settingsChanged: settingsOf(review, reader),
    suppressions: review.weakenings.map((one) => ('file' in one ? located(one) : one)),
  };
}

export function receiptAsText(review: Review, reader: Reader): string {
  const sections = sectionsOf(review, reader).map(([title, items]) => [`${title}:`, ...items].join('\n  '));
  return [headOf(review), ...sections].join('\n\n');
}

export function receiptAsMarkdown(review: Review, reader: Reader): string {
  const sections = sectionsOf(review, reader).map(([title, items]) =>
    [`**${title}**\n`, ...items.map((item) => `- ${asCode(item)}`)].join('\n'),
  );
  return ['### keepgreen', headOf(review).replace(/[\\`*_<>[\]&@#~|]/g, '\\$&'), ...sections].join('\n\n');
}

function headOf(review: Review): string {
  const { failures, introduced } = review;
  switch (outcomeOf(review)) {
    case 'green':
      return describePassed(review) || 'No test or check has anything to say about the changes.';
    case 'unverified':
      return 'The changes could not be verified.';
    case 'red': {
      const red = failures.length > 0 ? [`${tally(failures)} red`] : [];
      const errors = introduced.length > 0 ? [count(introduced.length, 'new type or lint error')] : [];
      return `The changes leave ${[...red, ...errors].join(' and ')}.`;
    }
  }
}

function sectionsOf(review: Review, reader: Reader): Section[] {
  const { remarks } = review;
  const item = ({ file, line, name, message }: Partial<NamedTest>): string => {
    const place = file && reader.label(file) + (line ? `:${line}` : '');
    return [[place, name].filter(Boolean).join(' '), message && fit(message, MESSAGE_TOKENS)]
      .filter(Boolean)
      .join(': ');
  };
  const sections: Section[] = [
    ['Failing because of the changes', review.failures.map(item)],
    ['Failing, and not shown to have failed before', review.unproven.map(item)],
    ['New type and lint errors', review.introduced.map((one) => item({ ...one, name: one.tool }))],
    ['Failing without the changes too', [...review.oldFailures, ...review.brokenByOthers].map(item)],
    ['Not run', gapsOf(review, reader)],
    ['Changed files that no test loads', review.unreached.map(({ path }) => reader.label(path))],
    [
      `Changed lines that no test runs (${remarks.linesNotRun.length} of ${remarks.linesExamined})`,
      rangesOf(remarks.linesNotRun, reader),
    ],
    ['New tests that pass without the change too', remarks.testsPassingBefore.map(item)],
    ['Changes that can be taken back with no test failing, as any refactoring can', remarks.changesUnnoticed.map(item)],
    ['Tests that were deleted or skipped', review.lost.map(item)],
    ['Tests with new expectations', review.changedExpectations.map(item)],
    [
      'Tests that no longer enter what they did',
      review.blinded.map((test) => item({ ...test, message: functionsOf(test).join(', ') })),
    ],
    [
      'Checks that now say less',
      review.weakenings.map((one) =>
        one.kind === 'check-changed' ? one.command : item({ ...one, name: 'marker' in one ? one.marker : one.setting }),
      ),
    ],
    ['Changes to how the tests are run', settingsOf(review, reader)],
    ['Not found out', outcomeOf(review) === 'green' ? remarks.incomplete.map((kind) => UNTRIED[kind]) : []],
  ];
  return sections
    .filter(([, items]) => items.length > 0)
    .map(([title, items]) => [
      title,
      [
        ...items.slice(0, MOST_ITEMS).map(printable),
        ...(items[MOST_ITEMS] ? [`and ${items.length - MOST_ITEMS} more`] : []),
      ],
    ]);
}

function settingsOf({ notes }: Review, reader: Reader): string[] {
  return notes.flatMap((note) => {
    if (note.kind === 'settings-pinned') return `${reader.label(note.path)}, whose old version was used`;
    return note.kind === 'command-changed' ? `the test command, which was: ${note.command}` : [];
  });
}

function gapsOf(review: Review, reader: Reader): string[] {
  const { obstacle, leftOut, checkObstacles, wasRedAsAWhole } = review;
  return [
    obstacle && isUnchecked(review) && describeObstacle(obstacle, reader),
    obstacle && isAboutData(obstacle) && 'In CI, set env or disposableData in the keepgreen.json of the base branch.',
    isSwitchedOff(review) && 'keepgreen is switched off here, or was called by a test that it is running.',
    wasRedAsAWhole && RED_AS_A_WHOLE,
    ...new Set(leftOut.map(({ root, what }) => `${reader.label(root) || '.'} (${what})`)),
    ...checkObstacles.map(describeCheckObstacle),
  ].flatMap((gap) => gap || []);
}

/** Inside a code span, no text is taken for a link, a mention or HTML. */
function asCode(text: string): string {
  const fence = '`'.repeat(1 + Math.max(0, ...(text.match(/`+/g) ?? []).map(({ length }) => length)));
  return `${fence} ${text} ${fence}`;
}
