export interface Repository {
  /** On GitHub. */
  name: string;
  commit: string;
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
    name: 'supermacro/neverthrow',
    commit: '5ef3a01',
    types: 'npm run typecheck',
    others: ['npm run test-types', 'npm run lint -- --format unix --quiet'],
    edited: 'src/result.ts',
    faults: 15,
    commits: 5,
    harmless: 2,
  },
  {
    name: 'pallets/itsdangerous',
    commit: '672971d',
    types: '.venv/bin/mypy --no-pretty',
    others: ['. .venv/bin/activate && pyright', '.venv/bin/ruff check --no-fix --output-format concise'],
    edited: 'src/itsdangerous/signer.py',
    faults: 12,
    commits: 5,
    harmless: 2,
  },
  {
    name: 'theskumar/python-dotenv',
    commit: 'bca6644',
    types: '.venv/bin/mypy --python-version=3.14 src tests',
    others: ['.venv/bin/ruff check --output-format concise .'],
    faults: 14,
    commits: 6,
    harmless: 2,
  },
  {
    name: 'jd/tenacity',
    commit: 'c650fb4',
    types: '.venv/bin/mypy',
    others: ['.venv/bin/ruff check --output-format concise .'],
    faults: 20,
    commits: 25,
    harmless: 10,
  },
  {
    name: 'oklog/ulid',
    commit: '75921a7',
    types: 'go vet ./...',
    others: [],
    faults: 45,
    commits: 6,
    harmless: 4,
  },
  {
    name: 'spf13/pflag',
    commit: '5fdac2d',
    types: 'go vet ./...',
    // A shared cache names the files of earlier copies, in which it can no longer read a `nolint`.
    others: [
      'GOLANGCI_LINT_CACHE="$PWD-lint" golangci-lint run --max-same-issues 0 --uniq-by-line=false --allow-parallel-runners',
    ],
    edited: 'count.go',
    faults: 10,
    commits: 6,
    harmless: 6,
  },
  {
    name: 'withoutboats/heck',
    commit: '252c190',
    types: 'cargo clippy --all-targets --message-format short',
    others: [],
    faults: 25,
    commits: 13,
    harmless: 4,
  },
  {
    name: 'chronotope/humantime',
    commit: '76c8929',
    types: 'cargo clippy --all-features --all-targets --message-format short',
    others: [],
    edited: 'src/duration.rs',
    faults: 45,
    commits: 9,
    harmless: 4,
  },
];
