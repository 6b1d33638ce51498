import { XMLParser } from 'fast-xml-parser';
import { z } from 'zod';
import { attempt } from '../../system/errors.ts';
import { oneLine } from './output.ts';

/** One test of a JUnit or TAP report. */
export interface ReportedTest {
  /** Its class, file or enclosing suite. */
  group: string;
  name: string;
  status: 'passed' | 'failed' | 'skipped';
  message?: string;
  /** For a failure: the lines that may tell where it is, such as a stack trace. */
  trace: string[];
  file?: string;
  line?: number;
  ms?: number;
  /** Its share of what its suite took outside any test. */
  setupMs?: number;
  /** What a failed test printed. */
  output?: string[];
}

/** The tests of one run. */
export interface Report {
  cases: ReportedTest[];
  /** Why they are not all that should have run. */
  flaw?: string;
}

const text = z.string().optional();
/** An element with no attributes or children is parsed as its text. */
const element = <T extends z.ZodType>(schema: T): z.ZodType<z.output<T>> =>
  z.preprocess((value) => (typeof value === 'string' ? { '#text': value } : value), schema);
const problems = z.array(element(z.object({ '#text': text, $message: text, $type: text }))).optional();
const caseSchema = z.object({
  $name: text,
  $classname: text,
  $file: text,
  $line: text,
  $status: text,
  $time: text,
  'system-out': z.string().optional().catch(undefined),
  failure: problems,
  error: problems,
  skipped: z.unknown().optional(),
});
interface Suite {
  $name?: string;
  $time?: string;
  testcase?: z.infer<typeof caseSchema>[];
  testsuite?: Suite[];
  testsuites?: Suite[];
}
const suiteSchema: z.ZodType<Suite> = z.lazy(() => {
  const suites = z.array(element(suiteSchema)).optional();
  return z.object({
    $name: text,
    $time: text,
    testcase: z.array(caseSchema).optional(),
    testsuite: suites,
    testsuites: suites,
  });
});

const LISTS = new Set(['testsuites', 'testsuite', 'testcase', 'failure', 'error']);
const ROOT = /^(?:\s|<[?!][^>]*>)*<(testsuites?)\b(?:(?:"[^"]*"|[^">])*?(\/)>)?/;
const MAX_TRACE_LINES = 200;

const NO_MESSAGE = 'failed with no message';

/** The tests of a JUnit XML report; none if `xml` is anything else. */
export function readJUnit(xml: string): ReportedTest[] {
  const parser = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: '$',
    parseTagValue: false,
    htmlEntities: true,
    stopNodes: ['*.system-err', '*.properties'],
    isArray: (name) => LISTS.has(name),
  });
  return attempt(() => casesIn(suiteSchema.parse(parser.parse(xml)))) ?? [];
}

/** Whether `xml` starts as a report and never closes it. The parser would take what is there for the whole. */
export function isCutOff(xml: string): boolean {
  const [, root, empty] = ROOT.exec(xml) ?? [];
  return root !== undefined && !empty && !xml.includes(`</${root}>`);
}

function casesIn({ $name = '', $time, testcase = [], testsuite = [], testsuites = [] }: Suite): ReportedTest[] {
  const own = testcase.map((entry) => caseOf(entry, $name));
  const restMs = own.reduce((rest, { ms = 0 }) => rest - ms, Number($time) * 1000);
  const setup = restMs > 0 && { setupMs: restMs / own.length };
  return [...own.map((test) => ({ ...test, ...setup })), ...[...testsuites, ...testsuite].flatMap(casesIn)];
}

function caseOf(entry: z.infer<typeof caseSchema>, suite: string): ReportedTest {
  const id = {
    group: entry.$classname || suite,
    name: entry.$name ?? '',
    file: entry.$file,
    line: Number(entry.$line) || undefined,
    ms: Number(entry.$time) * 1000 || undefined,
  };
  const written = entry.$file ? [`${entry.$file}:${entry.$line ?? 1}`] : [];
  const problem = entry.failure?.[0] ?? entry.error?.[0];
  if (!problem) {
    const skipped = entry.skipped !== undefined || entry.$status === 'notrun' || entry.$status === 'disabled';
    return { ...id, status: skipped ? 'skipped' : 'passed', trace: written };
  }
  const trace = (problem['#text'] ?? '').split('\n').slice(0, MAX_TRACE_LINES);
  // An assertion's message says it all; an exception's means little without its type.
  const type = entry.failure || !problem.$type ? [] : [`${problem.$type.replace(/.*\./, '')}:`];
  const message = oneLine(
    problem.$message ? [...type, problem.$message] : trace.slice(0, 6).filter((line) => !/^\s+at /.test(line)),
  );
  const output = entry['system-out']?.split('\n').slice(-MAX_TRACE_LINES);
  return { ...id, status: 'failed', message: message || NO_MESSAGE, trace: [...trace, ...written], output };
}
