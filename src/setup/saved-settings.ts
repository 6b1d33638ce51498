import { join } from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import type { Context } from '../sessions/context.ts';
import { readText } from '../system/files.ts';
import { SETTINGS_FILE } from '../workspace/settings.ts';
import { writeText } from './file-edits.ts';

/** Sets one key of the keepgreen.json in `dir`, or takes it out. The rest of the file stays as it is. */
export function saveSetting(context: Context, dir: string, key: string[], value: string | boolean | undefined): void {
  const path = join(dir, SETTINGS_FILE);
  const text = readText(path) || '{}\n';
  const edits = modify(text, key, value, { formattingOptions: { insertSpaces: true, tabSize: 2 } });
  writeText(context, path, applyEdits(text, edits));
}
