import { isWithin } from '../../system/paths.ts';
import type { Fault, Place } from '../runner.ts';
import { type Explanation, oneLine } from '../shared/output.ts';
import { type Crate, type Target, withDependents } from './crate.ts';
import { placeOf } from './failure.ts';
import type { Project } from './project.ts';
import type { CompileError, Transcript } from './transcript.ts';

/** How a failed build bears on the targets that were asked for. */
export interface BuildFailure {
  faults: Fault[];
  /** Targets that cannot be built with the project's features, and that its own command passes over. */
  passedOver: Target[];
}

const LIBRARY_FAILED = /^error: could not compile `(.+)` \(lib\)/;
const NEEDS_FEATURES = /^error: target `(.+)` in package `(.+)` requires the features/;

/** `tried` were in the failed build; `waiting` are still to come. */
export function readBuildFailure(
  project: Project,
  { errors, remarks }: Transcript,
  { crates, tried, waiting }: { crates: readonly Crate[]; tried: readonly Target[]; waiting: readonly Target[] },
): BuildFailure {
  const unmet = remarks.map((line) => NEEDS_FEATURES.exec(line)).filter((match) => match !== null);
  const passedOver = tried.filter((target) =>
    unmet.some(([, name, crate]) => name === target.name && crate === target.crate),
  );
  if (passedOver.length > 0) return { faults: [], passedOver };

  const explain = (own: readonly CompileError[]): Explanation =>
    own[0] ? { message: own[0].message, places: placesOf(project, own) } : explainRemarks(project, remarks);
  const faultsFor = (targets: readonly Target[], own: readonly CompileError[]): BuildFailure => {
    const explanation = explain(own);
    return { faults: targets.map(({ unit }) => ({ unit, ...explanation })), passedOver };
  };

  // A library that does not compile takes down all that links to it. Trying each would only compile it again.
  const libraries = remarks.flatMap((line) => LIBRARY_FAILED.exec(line)?.[1] ?? []);
  const broken = crates.filter(({ name }) => libraries.includes(name)).map(({ dir }) => dir);
  const users = withDependents(crates, broken).map(({ name }) => name);
  if (tried.some(({ crate }) => users.includes(crate))) {
    const blocked = [...tried, ...waiting].filter(({ crate }) => users.includes(crate));
    return faultsFor(
      blocked,
      errors.filter(({ kind }) => kind === 'lib'),
    );
  }

  const faults = tried.flatMap((target): Fault[] => {
    const own = errors.filter((error) => error.target === target);
    if (own.length === 0) return [];
    const explanation = explain(own);
    const confined = target.kind === 'test' && explanation.places.every(({ file }) => file === target.source);
    return [{ unit: target.unit, ...explanation, ...(confined && { file: target.source }) }];
  });
  if (faults.length > 0) return { faults, passedOver };
  // The crate's programs are built for its integration tests, and for nothing else.
  const needPrograms = errors[0]?.kind === 'bin' ? tried.filter(({ kind }) => kind === 'test' || kind === 'bench') : [];
  return faultsFor(needPrograms.length > 0 ? needPrograms : tried, errors);
}

/** Cargo's own error: about a manifest, a dependency or a build script. */
export function explainRemarks(project: Project, remarks: readonly string[]): Explanation {
  const start = remarks.findIndex((line) => line.startsWith('error'));
  const lines = start < 0 ? remarks.slice(-3) : remarks.slice(start);
  const said = lines.filter(
    (line) => !/^\s*(?:\d*\s*\||-->|Caused by:|cargo::?|--- std|process didn't|note: )/.test(line),
  );
  return {
    message: oneLine(said).replace(/^error: /, '') || 'cargo failed with no message',
    places: lines.flatMap((line) => placeOf(project, /(?:--> |panicked at )(.*)/.exec(line)?.[1])).slice(0, 1),
  };
}

function placesOf({ view }: Project, errors: readonly CompileError[]): Place[] {
  const own = errors.flatMap(
    ({ places }) => places.find(({ file }) => isWithin(view.top, file) && view.read(file)) ?? [],
  );
  return [...new Map(own.map((place) => [`${place.line} ${place.file}`, place])).values()];
}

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
