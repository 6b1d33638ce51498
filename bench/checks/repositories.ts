export interface Repository {
  /** On GitHub. */
  name: string;
  commit: string;
  /** Installs the project's dependencies in a copy. */
  setup?: string;
  /** Its own type checker, with a line for each diagnostic. */
  types: string;
  others: string[];
  /** The file whose edits are timed, in one repository of each language. */
  edited?: string;
  /** How many cases of each kind: fewer where a case takes long. */
  faults: number;
  commits: number;
  harmless: number;
}

export const REPOSITORIES: Repository[] = [
  {
    name: 't3-oss/t3-env',
    commit: '7d26a64',
    setup: `bun install --frozen-lockfile --ignore-scripts --filter ./ --filter './packages/*' &&
      for name in core nextjs nuxt; do bun run --cwd packages/$name build || exit; done`,
    types: 'for name in core nextjs nuxt; do node_modules/.bin/tsgo --noEmit -p packages/$name; done',
    others: ['bun run lint --format unix'],
    edited: 'packages/core/src/index.ts',
    faults: 8,
    commits: 2,
    harmless: 3,
  },
  {
    name: 'supermacro/neverthrow',
    commit: '5ef3a01',
    setup: 'npm ci --ignore-scripts',
    types: 'npm run typecheck',
    others: ['npm run test-types', 'npm run lint -- --format unix --quiet'],
    faults: 10,
    commits: 4,
    harmless: 2,
  },
  {
    name: 'pallets/itsdangerous',
    commit: '672971d',
    setup: 'uv sync --frozen --no-default-groups --group dev --group tests --group typing',
    types: '.venv/bin/mypy --no-pretty',
    others: ['. .venv/bin/activate && pyright', '.venv/bin/ruff check --no-fix --output-format concise'],
    edited: 'src/itsdangerous/signer.py',
    faults: 22,
    commits: 8,
    harmless: 3,
  },
  {
    name: 'theskumar/python-dotenv',
    commit: 'bca6644',
    setup: 'uv venv && uv pip install -e . -r requirements.txt mypy',
    types: '.venv/bin/mypy --python-version=3.14 src tests',
    others: ['.venv/bin/ruff check --output-format concise .'],
    faults: 12,
    commits: 6,
    harmless: 2,
  },
  {
    name: 'oklog/ulid',
    commit: '75921a7',
    types: 'go vet ./...',
    others: [],
    faults: 26,
    commits: 4,
    harmless: 2,
  },
  {
    name: 'spf13/pflag',
    commit: '5fdac2d',
    types: 'go vet ./...',
    others: ['golangci-lint run --max-same-issues 0 --uniq-by-line=false --allow-parallel-runners'],
    edited: 'count.go',
    faults: 26,
    commits: 16,
    harmless: 10,
  },
  {
    name: 'withoutboats/heck',
    commit: '252c190',
    setup: 'cargo generate-lockfile',
    types: 'cargo clippy --all-targets --message-format short',
    others: [],
    faults: 20,
    commits: 10,
    harmless: 4,
  },
  {
    name: 'chronotope/humantime',
    commit: '76c8929',
    setup: 'cargo generate-lockfile',
    types: 'cargo clippy --all-features --all-targets --message-format short',
    others: [],
    edited: 'src/duration.rs',
    faults: 26,
    commits: 20,
    harmless: 4,
  },
];
