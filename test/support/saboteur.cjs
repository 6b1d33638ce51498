// Preloaded into keepgreen: at its Nth write, the process is killed, or the disk is full from then on.

const fs = require('node:fs');
const { syncBuiltinESMExports } = require('node:module');

const { SABOTAGE, SABOTAGE_AT, SABOTAGE_PATHS } = process.env;
const { writeFileSync } = fs;
let writes = 0;

for (const name of SABOTAGE === 'kill'
  ? ['writeFileSync', 'renameSync', 'unlinkSync', 'rmdirSync', 'mkdirSync']
  : ['writeFileSync']) {
  const real = fs[name];
  fs[name] = (path, ...rest) => {
    if (!new RegExp(SABOTAGE_PATHS).test(path) || ++writes < Number(SABOTAGE_AT)) return real(path, ...rest);
    if (name === 'writeFileSync') writeFileSync(path, rest[0].slice(0, 2));
    process.stderr.write('sabotaged\n');
    if (SABOTAGE === 'kill') process.kill(process.pid, 'SIGKILL');
    throw Object.assign(new Error('ENOSPC: no space left on device'), { code: 'ENOSPC' });
  };
}
syncBuiltinESMExports();
