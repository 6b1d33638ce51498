// The repositories that `--all` tries. docs/trial.md has the commit of each.

export interface Repository {
  name: string;
  test: string;
  setup: string;
}

export const REPOSITORIES: readonly Repository[] = [
  // For root that test panics, which would hide every test after it.
  { name: 'spf13/cobra', test: 'go test -skip TestFailGenFishCompletionFile ./...', setup: 'go mod download' },
  { name: 'rust-lang/log', test: 'cargo test --workspace --no-fail-fast', setup: 'cargo test --workspace --no-run' },
  {
    name: 'pallets/flask',
    test: '.venv/bin/python -m pytest',
    setup:
      'uv venv --clear -q && uv export -q --frozen --no-hashes --no-default-groups --group tests | uv pip install -q -r -',
  },
  {
    name: 'mattphillips/deep-object-diff',
    test: 'yarn -s test',
    setup: 'test -d node_modules || yarn --frozen-lockfile',
  },
  // Its script also runs tsc. That is a check, and checks are off in the trial.
  { name: 'supermacro/neverthrow', test: 'npx vitest run', setup: 'test -d node_modules || npm ci' },
];
