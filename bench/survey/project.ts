/** `from` occurs once in the file. */
export interface Edit {
  path: string;
  from: string;
  to: string;
}

export interface Project {
  /** On GitHub. */
  name: string;
  commit: string;
  /** All of its tests need a browser, so no edit can be judged. */
  hasOnlyBrowserTests?: true;
  /** Changes code that a test runs, and none of its results. It stays for the later steps. */
  harmless: Edit;
  /** Makes a test of the project's own fail. */
  fault: Edit;
  /** Changes a file that no test loads. */
  unloaded: Edit;
}

export function edit(path: string, from: string, to: string): Edit {
  return { path, from, to };
}
