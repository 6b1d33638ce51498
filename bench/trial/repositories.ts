// The repositories that `--all` tries. README.md here has the commit of each.

export interface Repository {
  name: string;
  test: string;
}

export const REPOSITORIES: readonly Repository[] = [
  // For root that test panics, which would hide every test after it.
  { name: 'spf13/cobra', test: 'go test -skip TestFailGenFishCompletionFile ./...' },
  { name: 'rust-lang/log', test: 'cargo test --workspace --no-fail-fast' },
  { name: 'pallets/flask', test: '.venv/bin/python -m pytest' },
  { name: 'mattphillips/deep-object-diff', test: 'yarn -s test' },
  // Its script also runs tsc. That is a check, and checks are off in the trial.
  { name: 'supermacro/neverthrow', test: 'npx vitest run' },
];
