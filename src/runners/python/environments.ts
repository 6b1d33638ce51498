import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { entriesOf } from '../shared/folders.ts';

/** These come first where a project has several. */
export const USUAL_ENVIRONMENTS: readonly string[] = ['.venv', 'venv', 'env', '.env'];

/** The virtual environments directly in `dir`, whatever their names. */
export function environmentsIn(dir: string): string[] {
  return entriesOf(dir)
    .filter((entry) => !entry.isFile())
    .map(({ name }) => join(dir, name))
    .filter((folder) => existsSync(join(folder, 'pyvenv.cfg')));
}
