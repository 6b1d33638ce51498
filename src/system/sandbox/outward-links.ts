import { chmodSync, realpathSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../errors.ts';
import { entriesOf } from '../files.ts';
import { isWithin } from '../paths.ts';

/** We write in these folders from outside the sandbox, and a link would lead that write anywhere. */
export function removeOutwardLinks(top: string, dir: string = top): void {
  // A run could otherwise keep a link by closing its folder.
  attempt(() => chmodSync(dir, statSync(dir).mode | 0o700));
  for (const entry of entriesOf(dir)) {
    const path = join(dir, entry.name);
    if (entry.isDirectory()) removeOutwardLinks(top, path);
    else if (entry.isSymbolicLink() && !attempt(() => isWithin(top, realpathSync(path)))) rmSync(path, { force: true });
  }
}
