// The daemon's process. `launchDaemon` starts it.

import { inspect } from 'node:util';
import { Registration } from '../daemon/registration.ts';
import { Daemon } from '../daemon/server/daemon.ts';
import { messageOf } from '../system/errors.ts';
import { dispatch } from './dispatch.ts';

const IDLE_SECONDS = 1800;
const WARM_MEGABYTES = 2048;

// After a crash the clients serve themselves. The first line is what `doctor` shows.
process.on('uncaughtException', (error) => {
  process.stderr.write(`${messageOf(error)}\n${inspect(error)}\n`);
  process.exit(1);
});

const [home = '', root = '', build = ''] = process.argv.slice(2);
const idleMs = (Number(process.env.KEEPGREEN_IDLE_SECONDS) || IDLE_SECONDS) * 1000;
const megabytes = Number(process.env.KEEPGREEN_WARM_MB) || WARM_MEGABYTES;
await new Daemon(new Registration(home, root), build, { idleMs, megabytes }, dispatch).serve();
process.exit(0);
