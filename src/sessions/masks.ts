import { createMask, type Mask } from '../system/masking.ts';
import type { Environment } from '../system/process.ts';
import { type DotenvFile, dotenvFilesOf } from '../workspace/variables.ts';

/** For the output of a program that runs in `dir`, below `top`. */
export function maskFor({ top, dir }: { top: string; dir: string }, ...environments: Environment[]): Mask {
  return maskOf(dotenvFilesOf(dir, top), environments);
}

export function maskOf(dotenvs: readonly DotenvFile[], environments: readonly Environment[]): Mask {
  return createMask(
    environments.flatMap((env) => Object.entries(env)),
    dotenvs.flatMap(({ variables }) => Object.entries(variables)),
  );
}
