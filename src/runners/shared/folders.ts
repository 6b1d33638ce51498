import { type Dirent, readdirSync } from 'node:fs';

/** None for a folder that is absent or cannot be read. */
export function entriesOf(dir: string): Dirent[] {
  try {
    return readdirSync(dir, { withFileTypes: true });
  } catch {
    return [];
  }
}
