const HEADER = /^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

/** The files that a call of `apply_patch` names. */
export function patchedPaths(patch: string): string[] {
  return [...patch.matchAll(HEADER)].map(([, path = '']) => path.trim());
}
