import { relative, sep } from 'node:path';
import type { SourceFile } from '../../runners/runner.ts';
import { isWithin } from '../../system/paths.ts';
import type { Folder } from './scan.ts';

interface Contents {
  files: SourceFile[];
  links: string[];
  ignored: string[];
}

/** Kept for as long as a folder is not read again. */
const listed = new WeakMap<Folder, Contents>();

/** The files below `dir` in the tree `top`, which lies at `root`. */
export function listFiles(root: string, top: Folder, dir: string): SourceFile[] {
  const all: SourceFile[] = [];
  const collect = (path: string, folder: Folder): void => {
    const { files, links } = listed.get(folder) ?? listOwn(path, folder);
    for (const file of files) all.push(file);
    // What a link leads to can change while the link does not.
    for (const link of links) all.push({ path: link, stamp: top.snapshot, isLink: true });
    for (const [name, subfolder] of folder.subfolders) collect(`${path}${sep}${name}`, subfolder);
  };
  const names = isWithin(dir, root) ? [] : relative(root, dir).split(sep);
  const start = names.reduce<Folder | undefined>((folder, name) => folder?.subfolders.get(name), top);
  if (start) collect([root, ...names].join(sep), start);
  return all;
}

export function listIgnored(dir: string, folder: Folder): string[] {
  const { ignored } = listed.get(folder) ?? listOwn(dir, folder);
  return [...ignored, ...[...folder.subfolders].flatMap(([name, inner]) => listIgnored(`${dir}${sep}${name}`, inner))];
}

function listOwn(dir: string, folder: Folder): Contents {
  const contents: Contents = { files: [], links: [], ignored: [] };
  for (const [name, { entry }] of folder.listing) {
    if (!entry) contents.ignored.push(`${dir}${sep}${name}`);
    if (entry?.kind === 'file') contents.files.push({ path: `${dir}${sep}${name}`, stamp: entry.hash });
    if (entry?.kind === 'link') contents.links.push(`${dir}${sep}${name}`);
  }
  listed.set(folder, contents);
  return contents;
}
