import { writeFileSync } from 'node:fs';
import { execaSync } from 'execa';
import { GENERATED } from './generated.ts';

for (const [path, content] of Object.entries(GENERATED)) writeFileSync(path, JSON.stringify(content, null, 2));
execaSync('biome', ['format', '--write', ...Object.keys(GENERATED)], { preferLocal: true });
