/** The grammars that ship, by the names of tree-sitter's files, and the paths that each reads. */
export const GRAMMARS: Readonly<Record<string, RegExp>> = {
  javascript: /\.([cm]?js|jsx)$/,
  typescript: /\.[cm]?ts$/,
  tsx: /\.tsx$/,
  python: /\.py$/,
  go: /\.go$/,
  rust: /\.rs$/,
  java: /\.java$/,
  ruby: /\.rb$/,
  php: /(?<!\.blade)\.php$/,
};

export function grammarOf(path: string): string | undefined {
  return Object.keys(GRAMMARS).find((name) => GRAMMARS[name]?.test(path));
}
