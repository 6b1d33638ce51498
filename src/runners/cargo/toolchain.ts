import type { Transcript } from './transcript.ts';

const NOT_INSTALLED = /^(?:rustup could not|toolchain .* is not installed|linker `.*` not found)/;
const NO_CARGO = /^sh: .*not found|is not recognized as/;
const TOO_OLD = /^rustc \S+ is not supported|requires rustc \S+ or newer/;
const OFFLINE = /spurious network error|failed to download|Could not resolve host/;

/** What the machine lacks for a build that failed, if that and not the code is the cause. */
export function whyUnstarted({ remarks, errors }: Transcript): string | undefined {
  const said = [...remarks.map((line) => line.replace(/^error: /, '')), ...errors.map(({ message }) => message)];
  const says = (pattern: RegExp): string | undefined => said.find((line) => pattern.test(line));
  const missing = says(NOT_INSTALLED);
  if (missing) return `${missing}; install it`;
  if (says(NO_CARGO)) return 'cargo not found; install Rust, or put it on PATH';
  if (says(TOO_OLD)) return 'the project needs a newer rustc; run `rustup update`';
  return errors.length === 0 && says(OFFLINE) ? 'cargo cannot fetch the dependencies; run `cargo fetch`' : undefined;
}
