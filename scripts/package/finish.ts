// Adds to dist/ what a package needs and the tests do not: types, and the licences of what is bundled.

import { mkdirSync, writeFileSync } from 'node:fs';
import { bundledNotices } from './notices.ts';
import { publicTypes } from './types.ts';

mkdirSync('dist/types', { recursive: true });
writeFileSync('dist/types/index.d.ts', publicTypes());
writeFileSync('dist/NOTICES.txt', bundledNotices());
