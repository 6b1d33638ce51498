import { chmodSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { expect, it } from 'vitest';
import { createPackage, HEADS } from './support.ts';

const STRICT_TOOL = `#!/usr/bin/env node
if (process.argv[2]) throw new Error('unknown option ' + process.argv[2]);
if (require('node:fs').existsSync('red')) throw new Error('got 1100, want 900');`;

/** A release that has none of today's inner files, and takes no option. */
function withStrangeRelease(tool, program, script = tool, settings = {}) {
  const project = createPackage(script, { 'live.test.js': '' }, settings);
  rmSync(project.path('node_modules'));
  project.write(
    `node_modules/${tool}/${program}`,
    program.endsWith('.mjs') ? STRICT_TOOL.replace("require('node:fs')", "(await import('node:fs'))") : STRICT_TOOL,
  );
  project.write(`node_modules/${tool}/package.json`, '{ "version": "99.0.0" }');
  chmodSync(project.path(`node_modules/${tool}/${program}`), 0o755);
  mkdirSync(project.path('node_modules/.bin'));
  symlinkSync(`../${tool}/${program}`, project.path(`node_modules/.bin/${tool}`));
  return project;
}

it.each([
  ['mocha', 'bin/mocha.js', 'mocha --watch', /Cannot find module/],
  ['jest', 'bin/jest.js', 'jest -u --watchAll', /Cannot find module/],
  ['vitest', 'vitest.mjs', 'vitest --update', /reported nothing/],
  ['vitest', 'bin/moved.js', 'vitest', /did not recognize/],
])(
  '%s with a strange %s is judged as a whole, and `%s` neither watches nor updates',
  async (tool, program, script, why) => {
    const project = withStrangeRelease(tool, program, script);
    const whole = (result) => ({
      ended: 'finished',
      tests: [expect.objectContaining({ unit: '*', ...result })],
      faults: [],
      probeFailure: expect.stringMatching(why),
    });
    const traced = [project.path('live.test.js')];
    expect(await project.run(undefined, { traced })).toEqual(whole({ status: 'passed' }));
    project.write('red', '');
    expect(await project.run()).toEqual(whole({ status: 'failed', message: expect.stringContaining('got 1100') }));
  },
);

it("the plain command keeps jest's number of workers", async () => {
  const project = withStrangeRelease('jest', 'bin/jest.js', 'jest -w 2');
  project.write(
    'node_modules/jest/bin/jest.js',
    "#!/usr/bin/env node\nif (process.argv.slice(2).join(' ') !== '-w 2') process.exit(1);",
  );
  expect(await project.run()).toMatchObject({ tests: [{ status: 'passed' }], probeFailure: expect.any(String) });
});

it('the plain command is not run where it would start an excluded test', async () => {
  const project = withStrangeRelease('mocha', 'bin/mocha.js', 'mocha', { excludeTests: ['live.*'] });
  expect(await project.run()).toEqual({ ended: 'unstarted', reason: expect.stringContaining('excludeTests') });
});

it.each([
  ['vitest', 'vitest.config.mjs'],
  ['jest', 'jest.config.js'],
  ['mocha --require ./up.js', 'up.js'],
])("what breaks `%s` without probes too is the project's fault", async (script, setup) => {
  const test = `${HEADS[script.split(' ')[0]]}\nit('works', () => {});`;
  const run = await createPackage(script, { [setup]: "throw new Error('no settings');", 'test/a.test.js': test }).run();
  expect(run).toMatchObject({ ended: 'finished', tests: [], faults: [expect.objectContaining({ unit: '*' })] });
});
