/** What the rest of keepgreen knows of a tool's files. Plain data, because the thin client loads it. */
export interface Ecosystem {
  name: string;
  /** The files that make a folder a project. */
  manifests: readonly string[];
  /** The files that do so only together with others. */
  signs?: readonly string[];
  /** Matches the paths of its code. */
  code: RegExp;
  /** A change of one comes with an install, which no revert takes back. */
  lockFiles?: readonly string[];
  /** Folders that hold no source, whatever git says of them. */
  generatedFolders?: readonly string[];
  /** Files by which a folder of any name says that it is generated. */
  generatedMarkers?: readonly string[];
  /** Ignored folders that a copy of the project links to. Never build output: the original would be served the copy's. */
  dependencyFolders?: readonly string[];
  /** Matches the names of ignored files and folders whose loss is none. */
  disposable?: RegExp;
  /** Matches the files that its tools put in a project for a moment, and leave there if they are cut off. */
  temporary?: RegExp;
  /** The variables that move its caches, which a sandbox does not let it write where they are. */
  cacheVariables?: readonly string[];
  /** What every run gets, since any may start this tool. `undefined` takes a variable away. */
  variables?: Readonly<Record<string, string | undefined>>;
}
