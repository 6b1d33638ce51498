import { delimiter, join } from 'node:path';
import { NEWEST_NODE, pathWithNode } from '../versions/releases.ts';

/** For a harness that does not run on the oldest Node that we support. */
export const newestNode = () => join(pathWithNode(NEWEST_NODE).split(delimiter)[0], 'node');
