import type { Weakening } from '../../model/checks.ts';
import type { ChangedFile } from '../../runners/runner.ts';

const MARKERS: [files: RegExp, marker: RegExp][] = [
  [
    /\.([cm]?[jt]sx?|vue|svelte|astro|s?css)$/,
    /(?<=(\/\/|\/\*+|<!--|^\s*\*)\s*)(@ts-(ignore|expect-error|nocheck)|(es|ox|style)lint-disable[\w-]*|biome-ignore[\w-]*)/,
  ],
  [
    /\.pyi?$/,
    /(?<=#\s*)(type:\s*ignore|pyright:\s*(ignore|basic|\w+=false)|mypy:\s*[\w-]+|(ruff:\s*)?noqa|ruff:\s*(disable|ignore))/,
  ],
  [/\.go$/, /(?<=\/\/\s*)(nolint|lint:(file-)?ignore)/],
  [/\.rs$/, /(?<=#!?\[(cfg_attr\(.*,\s*)?)(allow|expect)\([^)]*\)?/],
];

interface Found {
  file: string;
  line: number;
  marker: string;
  /** The marker with the rules that it names. */
  rest: string;
  text: string;
}

/** The comments and attributes that switch a diagnostic off, and that the change added. One that moved is not new. */
export function newSuppressions(files: readonly ChangedFile[]): Weakening[] {
  const old = files.flatMap(({ path, before }) => suppressionsIn(path, before));
  const fresh = files.flatMap(({ path, after }) => suppressionsIn(path, after));
  const isUnmatched =
    (isSame: (a: Found, b: Found) => boolean) =>
    (one: Found): boolean => {
      const index = old.findIndex((other) => isSame(one, other));
      if (index >= 0) old.splice(index, 1);
      return index < 0;
    };
  return fresh
    .filter(isUnmatched((a, b) => a.file === b.file && a.text === b.text))
    .filter(isUnmatched((a, b) => a.text === b.text))
    .filter(isUnmatched((a, b) => a.file === b.file && a.rest === b.rest))
    .map(({ file, line, marker }) => ({ kind: 'suppression', file, line, marker }));
}

function suppressionsIn(file: string, source = ''): Found[] {
  const pattern = MARKERS.find(([files]) => files.test(file))?.[1];
  if (!pattern) return [];
  const lines = source.split('\n').map((line) => line.trim());
  return lines.flatMap((text, index) => {
    const match = pattern.exec(text);
    if (!match) return [];
    // One on a line of its own is told from its like by the code that it stands above.
    const context = /^(\/[/*]|#|<!--|\{\/\*)/.test(text) ? lines[index + 1] : '';
    return { file, line: index + 1, marker: match[0], rest: text.slice(match.index), text: `${text}\n${context}` };
  });
}
