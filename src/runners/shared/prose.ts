import { basename } from 'node:path';

const PROSE =
  /\.(md|markdown|rst|adoc)$|^(LICEN[CS]E|COPYING|NOTICE|AUTHORS|CODEOWNERS|CHANGELOG|README)(-[A-Z\d]+)*(\.txt)?$|^\.(gitignore|gitattributes|mailmap)$/;

/** No tool reads such a file by convention, so only code that reads the disk itself can depend on one. */
export function isProse(path: string): boolean {
  return PROSE.test(basename(path));
}
