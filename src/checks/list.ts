import type { Checker } from './checker.ts';
import { alembic } from './tools/alembic.ts';
import { biome } from './tools/biome.ts';
import { buildFormatters } from './tools/build-formatters.ts';
import { clippy } from './tools/clippy.ts';
import { eslint } from './tools/eslint.ts';
import { goVet } from './tools/go-vet.ts';
import { golangciLint } from './tools/golangci-lint.ts';
import { makemigrations } from './tools/makemigrations.ts';
import { mypy } from './tools/mypy.ts';
import { flow, otherLinter } from './tools/other-linter.ts';
import { oxlint } from './tools/oxlint.ts';
import { prettier } from './tools/prettier.ts';
import { pyright } from './tools/pyright.ts';
import { ruff } from './tools/ruff.ts';
import { tsc } from './tools/tsc.ts';

/** The tools that are found without settings. */
export const CHECKERS: readonly Checker[] = [
  tsc,
  mypy,
  pyright,
  goVet,
  clippy,
  ruff,
  biome,
  oxlint,
  eslint,
  golangciLint,
  makemigrations,
  alembic,
  ...buildFormatters,
  prettier,
  otherLinter,
  flow,
];
