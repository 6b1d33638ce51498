import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { currentPlan, describeThrown, isAskedToEnd, record, recordCrashes, takePlan } from './channel.ts';
import { changeOwnFlags } from './flags.ts';
import { beginTests, recordReads, traceImports, traceRequires } from './loads.ts';
import { type MochaRunner, type MochaSuite, reportRun } from './mocha-report.ts';

interface Mocha {
  files: string[];
  suite: MochaSuite;
  options: { ui?: string };
  ui(name?: string): void;
  loadFilesAsync(this: Mocha, ...args: unknown[]): Promise<void>;
  run(this: Mocha, ...args: unknown[]): MochaRunner;
}

/** `home` is mocha's package. Its program may hand over to a second process, so the plan is taken only on loading. */
export function instrumentMocha(home: string): void {
  changeOwnFlags({
    switches: /^(-[wbp]|--(watch|bail|parallel|forbid-only|fail-zero))$/,
    add: [
      currentPlan().stopsEarly ? '--bail' : '--no-bail',
      '--no-watch',
      '--no-parallel',
      '--no-forbid-only',
      '--no-fail-zero',
    ],
  });
  traceRequires();
  traceImports();
  // Mocha 12 renamed it.
  const main = join(home, 'lib', existsSync(join(home, 'lib', 'mocha.cjs')) ? 'mocha.cjs' : 'mocha.js');
  const { prototype } = createRequire(main)(main) as { prototype: Mocha };
  const { loadFilesAsync, run } = prototype;

  prototype.loadFilesAsync = async function (...args) {
    // A test may make a Mocha of its own, which is none of our business.
    prototype.loadFilesAsync = loadFilesAsync;
    takePlan();
    recordCrashes();
    process.on('exit', () => recordReads('read'));
    await loadEach(this, () => loadFilesAsync.apply(this, args));
    this.run = (...runArgs) => reportRun(this.suite, () => run.apply(this, runArgs));
  };
}

/** Mocha itself gives up at the first file that does not load. */
async function loadEach(mocha: Mocha, load: () => Promise<void>): Promise<void> {
  const skip = new Set(currentPlan().skip);
  const files = mocha.files.filter((file) => !skip.has(file));
  beginTests(files.length);
  // With no files at all, this only tells mocha not to load them again.
  mocha.files = [];
  await load();
  for (const file of files) {
    if (isAskedToEnd()) process.exit(1);
    record({ type: 'loading' });
    mocha.files = [file];
    try {
      await load();
    } catch (error) {
      console.error(error);
      record({ type: 'fault', file, error: describeThrown(error) });
      forget(mocha, file);
    }
  }
  mocha.files = files;
}

function forget(mocha: Mocha, file: string): void {
  const { suite } = mocha;
  suite.suites = suite.suites.filter((child) => child.file !== file);
  suite.tests = suite.tests.filter((test) => test.file !== file);
  // A throw inside `describe` leaves it open, and the next file's tests would land in it.
  mocha.ui(mocha.options.ui);
}
