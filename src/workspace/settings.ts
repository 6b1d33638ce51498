import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { z } from 'zod';
import { attempt } from '../system/errors.ts';

export const SETTINGS_FILE = 'keepgreen.json';
/** Harnesses give a hook 600 s, in which a failure must also be proven. */
export const MAX_TIMEOUT_SECONDS = 240;

const commandSchema = z.strictObject({
  command: z.string().min(1),
  paths: z.array(z.string()).min(1).optional().describe('The files that it judges, as in .gitignore. All by default.'),
});

export const settingsSchema = z.strictObject({
  $schema: z.string().optional(),
  testCommand: z
    .union([z.string().min(1), z.array(commandSchema).min(1)], {
      error: 'expected a command, or a list of { "command": "...", "paths": ["..."] }',
    })
    .optional()
    .describe('A shell command that runs the tests, in place of the detected one. Or several, each for its paths.'),
  checks: z
    .array(z.string().trim().min(1))
    .optional()
    .describe('Shell commands that check types or lint, in place of the detected ones. [] for none.'),
  env: z
    .record(z.string().regex(/^[^=\0]+$/), z.string())
    .default({})
    .describe(
      "Variables for keepgreen's runs of the tests and checks, such as the address of a database of their own.",
    ),
  disposableData: z
    .boolean()
    .default(false)
    .describe('True if the tests may use, and empty, the database that they find.'),
  timeoutSeconds: z
    .number()
    .positive()
    .default(30)
    .describe(`The time budget of one test run, up to ${MAX_TIMEOUT_SECONDS}.`),
  waitSeconds: z
    .number()
    .nonnegative()
    .optional()
    .describe('How long the agent waits for tests beyond the nearest. Unlimited, but for "steps" mode.'),
  ignore: z.array(z.string()).default([]).describe('Paths that are neither watched nor tested, as in .gitignore.'),
  excludeTests: z.array(z.string()).default([]).describe('Test files that are never run, as in .gitignore.'),
  shellEdits: z
    .enum(['judge', 'block'])
    .default('judge')
    .describe('"block" refuses sed -i and the like before they run.'),
  fetchByIdSupported: z.boolean().default(true).describe('False when the agent has no way to run keepgreen commands.'),
  compressTestOutput: z
    .boolean()
    .default(false)
    .describe("Shortens the output of the agent's own test runs, where its harness allows."),
  mode: z
    .enum(['steps', 'revert', 'report', 'off'])
    .optional()
    .describe(
      '"steps", the default in a harness, holds an unfinished step. "revert", the default elsewhere, reverts it. "report" reverts nothing.',
    ),
});
export type Settings = z.infer<typeof settingsSchema>;

export type Mode = NonNullable<Settings['mode']>;

export const DEFAULT_SETTINGS: Settings = settingsSchema.parse({});

export class InvalidSettings extends Error {}

/** Throws `InvalidSettings`, naming the key or the line. */
export function parseSettings(text: string): Settings {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split('\n').length;
    throw new InvalidSettings(`${SETTINGS_FILE}:${line} is not JSON (${printParseErrorCode(error.error)})`);
  }
  const result = settingsSchema.safeParse(value ?? {});
  if (result.success) return result.data;
  throw new InvalidSettings(`${SETTINGS_FILE}: ${result.error.issues.map(describeIssue).join('; ')}`);
}

export function settingsOrDefaults(text: string): Settings {
  return attempt(() => parseSettings(text)) ?? DEFAULT_SETTINGS;
}

function describeIssue(issue: z.core.$ZodIssue): string {
  if (issue.code !== 'unrecognized_keys') return `"${issue.path.join('.')}": ${issue.message}`;
  const known = Object.keys(settingsSchema.shape).slice(1).join(', ');
  return `unknown key "${issue.keys.join('", "')}" (known: ${known})`;
}
