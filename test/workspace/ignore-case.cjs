// Preloaded, it has Node's file calls find a name in any case, as the disks of macOS and Windows do.

const fs = require('node:fs');
const { basename, dirname, join } = require('node:path');

const { existsSync, readdirSync } = fs;
const ONE_PATH =
  'chmod chown exists lchown lstat mkdir open readFile readdir readlink rm rmdir stat unlink utimes writeFile';

function found(path) {
  if (typeof path !== 'string' || !path.startsWith(`${process.env.IGNORE_CASE_IN}/`)) return path;
  const dir = found(dirname(path));
  const names = existsSync(`${dir}/`) ? readdirSync(dir) : [];
  return join(dir, names.find((name) => name.toLowerCase() === basename(path).toLowerCase()) ?? basename(path));
}

for (const name of ONE_PATH.split(' ').map((verb) => `${verb}Sync`)) {
  const real = fs[name];
  fs[name] = (path, ...rest) => real(found(path), ...rest);
}
const { renameSync } = fs;
fs.renameSync = (from, to) =>
  renameSync(found(from), found(from) === found(to) ? join(found(dirname(to)), basename(to)) : found(to));
const { native } = fs.realpathSync;
// As on Linux, the answer keeps the case of the question.
fs.realpathSync.native = (path) => (native(found(path)) === found(path) ? path : native(found(path)));
require('node:module').syncBuiltinESMExports();
