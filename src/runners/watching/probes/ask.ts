// Asks on behalf of a stand-in or of Python, whose call is in the arguments.

import { ask } from '../asking.ts';
import { EXIT_CODES } from '../protocol.ts';

// The step's own options might not load here, so they come under another name.
const { KEEPGREEN_NODE_OPTIONS, ...env } = process.env;
process.exit(EXIT_CODES[ask(process.argv.slice(2), { ...env, NODE_OPTIONS: KEEPGREEN_NODE_OPTIONS })]);
