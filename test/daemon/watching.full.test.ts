import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { compareSnapshots } from '../../src/workspace/snapshots/snapshot.ts';
import { Tree } from '../../src/workspace/snapshots/tree.ts';
import { Watcher } from '../../src/workspace/snapshots/watcher.ts';
import { Blobs } from '../../src/workspace/state/blobs.ts';
import { Store } from '../../src/workspace/state/store.ts';
import { createProject } from '../support/project.ts';

/** A tree that is large enough to be watched. `agrees` compares its snapshot with that of a scan from scratch. */
async function watchedProject() {
  const ballast = Array.from({ length: 520 }, (_, n) => [`ballast/${n % 4}/${n}.txt`, '']);
  const project = createProject({ ...Object.fromEntries(ballast), 'play/a/b/c.txt': 'c', 'play/d/b/c.txt': 'd' });
  const home = new Store(project.outside('state'));
  const blobs = new Blobs(home);
  const tree = new Tree(project.root, home.within('watched'), blobs);
  onTestFinished(() => tree.stopWatching());
  const options = { env: process.env, ignore: [] };
  const look = () => tree.snapshot({ ...options, watch: true });
  const paths = (one) => one.files(project.root).map(({ path }) => path);
  let scans = 0;
  async function agrees(story) {
    const seen = await look();
    const fresh = new Tree(project.root, home.within(`fresh${scans++}`), blobs);
    const truth = await fresh.snapshot({ ...options, watch: false });
    expect(compareSnapshots(blobs, project.root, seen, truth), story).toEqual([]);
    // A comparison leaves out what either side ignores.
    expect(paths(tree).join('\n'), story).toBe(paths(fresh).join('\n'));
  }
  await look();
  await look();
  return { ...project, look, agrees };
}

function seeded(seed) {
  let state = seed;
  return (choices) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return choices[Math.floor((state / 2 ** 32) * choices.length)];
  };
}

test.each([1, 2, 3])('random changes are seen as a plain rescan sees them (seed %i)', async (seed) => {
  const project = await watchedProject();
  const pick = seeded(seed);
  const play = project.path('play');
  const below = (dir) =>
    fs.readdirSync(dir, { withFileTypes: true }).flatMap((entry) => {
      const path = join(dir, entry.name);
      return [{ path, entry }, ...(entry.isDirectory() ? below(path) : [])];
    });
  const some = (isWanted) => below(play).flatMap(({ path, entry }) => (isWanted(entry) ? path : []));
  const [file, folder] = [() => pick(some((e) => e.isFile())), () => pick(some((e) => e.isDirectory()))];
  const place = () => join(pick([play, ...some((e) => e.isDirectory())]), pick([...'abcde']));
  const away = project.outside('away');
  const moves = {
    write: () => fs.writeFileSync(place(), pick([...'0123456789'])),
    overwrite: () => fs.writeFileSync(file(), pick([...'0123456789'])),
    'write deep': () => project.write(join(place(), pick([...'abc']), pick([...'abc'])), 'deep'),
    chmod: () => fs.chmodSync(file(), pick([0o644, 0o755])),
    rename: () => fs.renameSync(file(), place()),
    delete: () => fs.rmSync(file()),
    symlink: () => fs.symlinkSync('/nowhere/at/all', place()),
    'move folder': () => fs.renameSync(folder(), place()),
    'delete folder': () => fs.rmSync(folder(), { recursive: true }),
    'remake folder': (dir = folder()) => {
      fs.rmSync(dir, { recursive: true });
      project.write(join(dir, 'a', 'b'), 'anew');
    },
    'move out': () => fs.renameSync(folder(), away),
    'write outside': () => fs.writeFileSync(pick(below(away)).path, pick([...'xyz'])),
    'move in': () => fs.renameSync(away, place()),
    ignore: () => fs.writeFileSync(join(dirname(place()), '.gitignore'), pick(['a', 'b/', '!a', '', 'c\nd'])),
  };
  const story = [];
  for (let round = 0; round < 60; round++) {
    for (const target = story.length + pick([1, 2, 4, 8]); story.length < target; ) {
      const name = pick(Object.keys(moves));
      try {
        moves[name]();
        story.push(name);
      } catch {
        // Not every move is possible in every tree.
      }
    }
    await project.agrees(`round ${round}, after ${story.slice(-8).join(', ')}`);
  }
  expect(new Set(story).size).toBeGreaterThan(10);
});

test('only the folders on the way to a change are read again', async () => {
  const project = await watchedProject();
  const watch = vi.spyOn(Watcher.prototype, 'watch');
  onTestFinished(() => watch.mockRestore());
  project.write('play/a/b/c.txt', 'new');
  await project.look();
  const expected = Watcher.isReliable(project.root) ? ['', 'play', 'play/a', 'play/a/b'] : [];
  expect(watch.mock.calls.map(([dir]) => dir)).toEqual(expected.map(project.path));
});

test.each([
  [
    'two folders change places',
    ['mv play/a play/x && mv play/d play/a && mv play/x play/d', 'echo x > play/a/b/c.txt'],
  ],
  [
    'the whole project is replaced',
    ['cp -r . ../copy && echo x > ../copy/play/a/b/c.txt && mv ../shop ../old && mv ../copy ../shop'],
  ],
  ['a new hard link is written through', ['ln play/a/b/c.txt play/d/twin', 'echo x > play/d/twin']],
  ['a folder is marked as a cache, and then no longer', ['touch play/a/CACHEDIR.TAG', 'rm play/a/CACHEDIR.TAG']],
  [
    'more happens than the kernel can queue',
    ['for n in $(seq 9000); do : > play/d/x; : > play/d/y; done; echo x > play/a/b/c.txt'],
  ],
])('nothing is missed when %s', async (_, commands) => {
  const project = await watchedProject();
  for (const command of commands) {
    execFileSync('sh', ['-c', command], { cwd: project.root });
    await project.agrees(command);
  }
});
