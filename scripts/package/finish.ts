// Adds to dist/ what a package needs and the tests do not: types, and the licences of what is bundled.

import { writeFileSync } from 'node:fs';
import { bundledNotices } from './notices.ts';
import { writePublicTypes } from './types.ts';

writePublicTypes('dist/types');
writeFileSync('dist/NOTICES.txt', bundledNotices());
