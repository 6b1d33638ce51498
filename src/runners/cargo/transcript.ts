// Collects what one `cargo test --message-format=json` prints: the build's messages, then each test program's text.

import { basename, dirname, resolve } from 'node:path';
import { z } from 'zod';
import { tryParseJson } from '../../system/json.ts';
import type { Place, Unit } from '../runner.ts';
import { oneLine } from '../shared/output.ts';
import type { Target } from './crate.ts';
import { Libtest } from './libtest.ts';
import { kindOf } from './metadata.ts';

export interface CompileError {
  /** Undefined for a dependency, a build script, or a target that is built and not tested. */
  target?: Target;
  kind?: Target['kind'];
  message: string;
  /** Where it points, and then the macro calls that led there. */
  places: Place[];
}

export interface TestProgram {
  target: Target;
  harness: Libtest;
  /** Cargo saw it fail, or it ended in the middle of its tests. */
  failed: boolean;
  startedAt: number;
  /** When it last printed. */
  endedAt: number;
}

/** Something that was compiled from a crate on this disk, in this run or an earlier one. */
export interface Artifact {
  crateDir: string;
  /** Undefined for a build script. */
  kind?: Target['kind'];
  /** Given for a test program. */
  unit?: Unit;
  features: string[];
  outputs: string[];
  executable?: string;
  /** It needed no new build. */
  isFresh: boolean;
  /** Where a build script wrote. */
  outDir?: string;
}

const spanSchema = z.object({
  file_name: z.string(),
  line_start: z.number(),
  is_primary: z.boolean(),
  label: z.string().nullable(),
  get expansion() {
    return z.object({ span: spanSchema }).nullable();
  },
});
const messageSchema = z.object({
  target: z.object({ kind: z.array(z.string()), src_path: z.string() }),
  executable: z.string().nullish(),
  fresh: z.boolean().default(false),
  package_id: z.string().optional(),
  manifest_path: z.string().optional(),
  profile: z.object({ test: z.boolean() }).optional(),
  features: z.array(z.string()).default([]),
  filenames: z.array(z.string()).optional(),
  message: z
    .object({ level: z.string(), message: z.string(), rendered: z.string().nullable(), spans: z.array(spanSchema) })
    .optional(),
});
const scriptRunSchema = z.object({ package_id: z.string(), out_dir: z.string() });

/** After an exit in the middle of a test, these continue the line on which the harness named it. */
const RUNNING = / {5}Running .*\((.+)\)$/;
const DOCTESTS = / {3}Doc-tests (\S+)$/;
const PROGRAM_FAILED = /error: (?:doc)?test failed, to rerun.*/;
const UNREAD_RESULT = /^(?:running \d+ tests?$|test result: |error: (?:doc)?test failed)/;
const MAX_KEPT = 200;

export class Transcript {
  readonly errors: CompileError[] = [];
  readonly artifacts: Artifact[] = [];
  readonly programs: TestProgram[] = [];
  /** What Cargo itself said before the tests. */
  readonly remarks: string[] = [];
  readonly startedAt = Date.now();
  readonly #executables = new Map<string, Target>();
  readonly #buildScripts = new Map<string, Artifact>();

  constructor(
    private readonly root: string,
    private readonly targets: readonly Target[],
  ) {}

  /** Gives back the text that a person would have seen. */
  read(line: string): string | undefined {
    const program = this.programs.at(-1);
    if (!program && line.startsWith('{"reason":')) return this.#readMessage(line);
    const target = program?.harness.stage === 'explaining' ? undefined : this.#targetStartedBy(line);
    if (target) {
      const partLine = line.replace(RUNNING, '').replace(DOCTESTS, '');
      if (program && partLine) readProgramLine(program, partLine);
      this.endProgram();
      this.programs.push(startedProgram(target));
    } else if (!program) this.remarks.splice(0, this.remarks.push(line) - MAX_KEPT);
    else readProgramLine(program, line);
    return line;
  }

  /** The latest test program has exited. Cargo takes code 0 for a pass, however early it comes. */
  endProgram(): void {
    const program = this.programs.at(-1);
    if (program?.harness.stage === 'testing') program.failed = true;
  }

  /** Whether tests ran that we could not tie to a target. */
  get isUnreadable(): boolean {
    return this.programs.length === 0 && this.remarks.some((line) => UNREAD_RESULT.test(line));
  }

  #targetStartedBy(line: string): Target | undefined {
    const documented = DOCTESTS.exec(line)?.[1]?.replaceAll('-', '_');
    if (documented === undefined) return this.#executables.get(basename(RUNNING.exec(line)?.[1] ?? ''));
    return this.targets.find(({ kind, name }) => kind === 'doc' && name.replaceAll('-', '_') === documented);
  }

  #readMessage(line: string): string | undefined {
    const parsed = tryParseJson(messageSchema, line);
    if (!parsed) {
      const run = tryParseJson(scriptRunSchema, line);
      const script = run && this.#buildScripts.get(run.package_id);
      if (script) script.outDir = run.out_dir;
      return undefined;
    }
    const { executable, message } = parsed;
    const kind = kindOf(parsed.target.kind);
    const target = this.targets.find((known) => known.kind === kind && known.source === parsed.target.src_path);
    if (executable && target) this.#executables.set(basename(executable), target);
    const { package_id: id, manifest_path: manifest, filenames: outputs, features, profile } = parsed;
    if (outputs && manifest && id?.includes('path+file:') && (target || !profile?.test)) {
      const unit = profile?.test ? target?.unit : undefined;
      const artifact = {
        crateDir: dirname(manifest),
        kind,
        unit,
        features,
        outputs,
        executable: executable ?? undefined,
        isFresh: parsed.fresh,
      };
      this.artifacts.push(artifact);
      if (kind === undefined) this.#buildScripts.set(id, artifact);
    }
    if (message?.level.startsWith('error') && !message.message.startsWith('aborting due to')) {
      const span = message.spans.find(({ is_primary }) => is_primary);
      const label = span?.label && !/^(?:not found|unexpected|expected expression)/.test(span.label) ? span.label : '';
      const text = oneLine([label ? `${message.message}: ${label}` : message.message]);
      if (this.errors.length < MAX_KEPT)
        this.errors.push({ target, kind, message: text, places: this.#placesOf(span) });
    }
    return message?.rendered?.trimEnd();
  }

  #placesOf(span: z.infer<typeof spanSchema> | undefined): Place[] {
    if (!span) return [];
    return [
      { file: resolve(this.root, span.file_name), line: span.line_start },
      ...this.#placesOf(span.expansion?.span),
    ];
  }
}

export function startedProgram(target: Target): TestProgram {
  const now = Date.now();
  return { target, harness: new Libtest(), failed: false, startedAt: now, endedAt: now };
}

export function readProgramLine(program: TestProgram, line: string): void {
  program.endedAt = Date.now();
  // After a crash, Cargo's words continue the line on which the harness named the test.
  const own = program.harness.stage === 'explaining' ? line : line.replace(PROGRAM_FAILED, '');
  if (!program.failed || line.includes("process didn't exit")) program.harness.read(own, program.endedAt);
  if (own !== line) program.failed = true;
}
