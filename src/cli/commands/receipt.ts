import { reportWork, verifyBranch } from '../../gate/operations/report.ts';
import { outcomeOf, type Review } from '../../model/review.ts';
import { receiptAsJson, receiptAsMarkdown, receiptAsText } from '../../report/receipt.ts';
import { readerOf } from '../../sessions/context.ts';
import { Rejection } from '../../system/rejection.ts';
import { type Command, type Invocation, print } from '../command.ts';

const MARKDOWN: Command['options'] = { markdown: { type: 'boolean', help: 'Print Markdown, for a pull request' } };
const VERIFY_EXIT = { green: 0, red: 1, unverified: 2 } as const;

export const RECEIPT_COMMANDS: Command[] = [
  {
    name: 'report',
    summary: "Say what the tests show of the agent's latest work, and where the evidence is thin",
    example: 'keepgreen report --markdown',
    options: MARKDOWN,
    showsProgress: true,
    run: async (invocation) => printReceipt(invocation, await reportWork(invocation.context)),
  },
  {
    name: 'verify',
    usage: '--base REF',
    summary: 'Give the same report for a branch. Exit with 1 if it broke something, and with 2 if that cannot be told',
    example: 'keepgreen verify --base origin/main',
    options: { base: { type: 'string', help: 'The branch or commit that the work started from' }, ...MARKDOWN },
    showsProgress: true,
    async run(invocation) {
      const { base } = invocation.options;
      if (typeof base !== 'string') throw new Rejection('verify needs --base REF, such as --base origin/main.');
      const review = await verifyBranch(invocation.context, base);
      printReceipt(invocation, review);
      return VERIFY_EXIT[outcomeOf(review)];
    },
  },
];

function printReceipt(invocation: Invocation, review: Review): number {
  const reader = readerOf(invocation.context);
  const describe = invocation.options.markdown ? receiptAsMarkdown : receiptAsText;
  return print(invocation, receiptAsJson(review, reader), describe(review, reader));
}
