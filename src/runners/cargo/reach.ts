import { basename, dirname, join, relative, sep } from 'node:path';
import { isWithin } from '../../system/paths.ts';
import type { Job, ProjectView, TestResult, Unit, Unreached } from '../runner.ts';
import { watchReads } from '../shared/access-times.ts';
import { filesToReach, realPaths, testedUnits } from '../shared/unreached.ts';
import { type Crate, type Kind, withDependents } from './crate.ts';
import { inputsOf, watchedBy } from './dep-info.ts';
import { conditionsOf } from './module-lines.ts';
import type { Project } from './project.ts';
import type { Artifact } from './transcript.ts';

type FindUnreached = (artifacts: readonly Artifact[], tests: readonly TestResult[]) => Unreached[];

const CONFIGURATION = /\/(?:Cargo\.(?:toml|lock)|\.cargo\/config(?:\.toml)?|rust-toolchain(?:\.toml)?)$/;
const FILE_FEATURE = /^#!\[cfg\(feature\s*=\s*"([^"]+)"\)\]/m;

/** Call it before a run. The function that it returns gives the traced files that are in nothing that a test ran. */
export function watchBuild({ root, view }: Project, crates: readonly Crate[], job: Job): FindUnreached {
  const files = filesToReach(job, { root, view, configuration: CONFIGURATION });
  // Tests read some Rust as data, or compile it themselves, as trybuild does.
  const isFixture = (path: string): boolean =>
    path.endsWith('.rs') && !crates.some(({ dir }) => isWithin(join(dir, 'src'), path));
  const reads = watchReads(files.filter(isFixture));
  return (artifacts, tests) => {
    if (files.length === 0) return [];
    const read = reads();
    const tested = testedUnits(tests);
    const folders = [...new Set(artifacts.flatMap(({ outputs }) => outputs.map((output) => dirname(output))))];
    const built = artifacts.map((artifact) => ({
      features: artifact.features,
      inputs: realPaths(inputsOf(artifact, folders, root)),
      watched: watchedBy(artifact),
      isTested: isTested(artifact, crates, tested),
    }));
    return files.flatMap((path): Unreached[] => {
      const builds = built.filter(({ inputs }) => inputs.has(path));
      // rustc reads a file that switches itself off.
      const feature = path.endsWith('.rs') ? FILE_FEATURE.exec(view.read(path) ?? '')?.[1] : undefined;
      const live = builds.filter(({ features }) => feature === undefined || features.includes(feature));
      if (live.some((build) => build.isTested)) return [];
      if (builds.length > 0) return [{ path, why: live.length > 0 ? 'no test runs its target' : isOff(feature) }];
      const isWatched = built.some(
        (build) =>
          build.isTested &&
          build.watched.some((named) => (path.endsWith('.rs') ? named === path : isWithin(named, path))),
      );
      if (isWatched || read.includes(path)) return [];
      const compiled = built.flatMap(({ inputs }) => [...inputs]);
      return [{ path, why: whyLeftOut(path, compiled, view) }];
    });
  };
}

/** Whether a test that ran is in the artifact, links to it, can start it, or was built with its help. */
function isTested({ crateDir, kind, unit }: Artifact, crates: readonly Crate[], tested: ReadonlySet<Unit>): boolean {
  if (unit !== undefined) return tested.has(unit);
  const own = crates.find(({ dir }) => dir === crateDir);
  if (!own) return tested.size > 0;
  const kindsTestedIn = ({ targets }: Crate): Kind[] =>
    targets.flatMap((target) => (tested.has(target.unit) ? target.kind : []));
  if (kind === 'bin') return kindsTestedIn(own).some((one) => one === 'test' || one === 'bench');
  if (kind !== 'lib' && kind !== undefined) return false;
  return withDependents(crates, [crateDir]).some((crate) => kindsTestedIn(crate).length > 0);
}

/** The condition on the `mod` line that leads to `path`, in one of the `compiled` files. */
function whyLeftOut(path: string, compiled: readonly string[], view: ProjectView): string | undefined {
  if (!path.endsWith('.rs')) return undefined;
  const parents = [...new Set(compiled)].filter((file) => file.endsWith('.rs') && isWithin(dirname(file), path));
  const conditions = parents.flatMap((parent) => {
    const ownFolder = parent.slice(0, -'.rs'.length);
    const [step = ''] = relative(isWithin(ownFolder, path) ? ownFolder : dirname(parent), path).split(sep);
    return conditionsOf(basename(step, '.rs'), view.read(parent) ?? '');
  });
  const condition = conditions.at(-1);
  const feature = /^feature\s*=\s*"([^"]+)"$/.exec(condition ?? '')?.[1];
  return feature ? isOff(feature) : condition && `it needs cfg(${condition})`;
}

function isOff(feature: string | undefined): string {
  return `feature "${feature}" is off`;
}
