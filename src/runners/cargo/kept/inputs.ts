// All that a test program depends on, where that can be known.

import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { digest } from '../../../system/digest.ts';
import { attempt } from '../../../system/errors.ts';
import { modifiedAt, readIfPresent, readText } from '../../../system/files.ts';
import { ancestors } from '../../../system/paths.ts';
import type { Job } from '../../runner.ts';
import { inputsOf } from '../dep-info.ts';
import type { Project } from '../project.ts';
import type { Artifact, Transcript } from '../transcript.ts';

/** With these, Cargo does more than start the program. */
const WRAPPING_KEY = /^[^#\n]*\b(?:runner|env|include)\b/m;
const WRAPPING_FLAG = /^(?:--config|-Z)/;
const WRAPPING_VARIABLE = /^CARGO_TARGET_.*_RUNNER$/;
const PASSING_VARIABLE = /^(?:KEEPGREEN_.*|_|SHLVL|PWD|OLDPWD)$/;
const SHARED_LIBRARY = /\.(?:so|dylib|dll)$/;

/** Undefined if a build script or a macro of the project's may have read anything, or a file was saved meanwhile. */
export function inputsOfBuild(project: Project, { artifacts, startedAt }: Transcript, job: Job): string[] | undefined {
  const { root } = project;
  const isOpaque = ({ kind, outputs }: Artifact): boolean => !kind || outputs.some((path) => SHARED_LIBRARY.test(path));
  if (artifacts.some(isOpaque) || wrapsPrograms(project, job)) return undefined;
  const folders = [...new Set(artifacts.flatMap(({ outputs }) => outputs.map((output) => dirname(output))))];
  const sources = artifacts.map((artifact) => inputsOf(artifact, folders, root));
  const manifests = [root, ...artifacts.map(({ crateDir }) => crateDir)].map((dir) => join(dir, 'Cargo.toml'));
  const toolchains = ancestors(root).flatMap((dir) => [join(dir, 'rust-toolchain'), join(dir, 'rust-toolchain.toml')]);
  const edited = [...new Set([...sources.flat(), ...manifests, ...toolchains, ...configurationsOf(project, job)])];
  if (sources.some((some) => some.length === 0) || edited.some((path) => modifiedAt(path) > startedAt))
    return undefined;
  // Cargo itself writes these. The second names the compiler.
  return [...edited, join(root, 'Cargo.lock'), ...folders.map((dir) => join(dir, '../../.rustc_info.json'))];
}

/** A digest of the files as they are on disk now, with the command and its environment. */
export function fingerprint({ call }: Project, inputs: readonly string[], { env }: Job): string {
  const variables = Object.entries(env).filter(([name]) => !PASSING_VARIABLE.test(name));
  const contents = inputs.map((path) => digest(attempt(() => readIfPresent(path)) ?? 'absent'));
  return digest(JSON.stringify([call, variables.sort(), inputs, contents]));
}

function wrapsPrograms(project: Project, job: Job): boolean {
  return (
    project.flags.some((flag) => WRAPPING_FLAG.test(flag)) ||
    Object.keys({ ...job.env, ...project.call.env }).some((name) => WRAPPING_VARIABLE.test(name)) ||
    configurationsOf(project, job).some((path) => WRAPPING_KEY.test(readText(path)))
  );
}

function configurationsOf({ root, call }: Project, { env }: Job): string[] {
  const home = call.env.CARGO_HOME ?? env.CARGO_HOME ?? join(env.HOME ?? homedir(), '.cargo');
  const folders = [...ancestors(root).map((dir) => join(dir, '.cargo')), home];
  return folders.flatMap((dir) => [join(dir, 'config'), join(dir, 'config.toml')]);
}
