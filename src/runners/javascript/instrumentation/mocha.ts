import { EventEmitter } from 'node:events';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { currentPlan, describeThrown, isAskedToEnd, record, recordCrashes, takePlan } from './channel.ts';
import { changeOwnFlags } from './flags.ts';
import { beginTests, recordReads, traceImports, traceRequires } from './loads.ts';
import { type MochaRunner, type MochaSuite, reportRun } from './mocha-report.ts';
import { stayIfSound } from './mocha-warm.ts';
import { majorOf } from './modules.ts';
import { beginRecording } from './recording.ts';

interface Mocha {
  files: string[];
  suite: MochaSuite;
  options: { ui?: string };
  ui(name?: string): void;
  loadFiles(this: Mocha): void;
  loadFilesAsync?(this: Mocha, ...args: unknown[]): Promise<void>;
  run(this: Mocha, ...args: unknown[]): MochaRunner;
}

const OLDEST_WITH_NEGATED_FLAGS = 6;

/** `home` is mocha's package. Its program may hand over to a second process, so the plan is taken only on loading. */
export function instrumentMocha(home: string): void {
  if (stayIfSound()) return;
  // Even with no test file, its global fixtures would run.
  if (currentPlan().loadsNone) process.exit();
  const isOld = majorOf(home) < OLDEST_WITH_NEGATED_FLAGS;
  // Mocha would take `--no-watch` for an option of Node's, and start a second process to pass it on.
  const negated = ['--no-w', '--no-parallel', '--no-forbid-only', '--no-fail-zero', '--no-bail'];
  changeOwnFlags({
    switches: /^(-[wbp]|--(watch|bail|parallel|forbid-only|fail-zero))$/,
    add: isOld ? [] : currentPlan().stopsEarly ? negated.with(-1, '--bail') : negated,
  });
  // What runs while the files load may be for any test, since each module is loaded once.
  const recording = beginRecording({});
  traceRequires();
  traceImports();
  // Mocha 12 renamed it.
  const main = join(home, 'lib', existsSync(join(home, 'lib', 'mocha.cjs')) ? 'mocha.cjs' : 'mocha.js');
  const { prototype } = createRequire(main)(main) as { prototype: Mocha };
  const { loadFiles, loadFilesAsync, run } = prototype;
  const loadWanted = async (mocha: Mocha, load: () => Promise<void> | void): Promise<void> => {
    // A test may make a Mocha of its own, which is none of our business.
    Object.assign(prototype, { loadFilesAsync, run });
    takePlan();
    recordCrashes();
    process.once('exit', () => recording?.end());
    process.on('exit', () => recordReads());
    await loadEach(mocha, load);
    mocha.run = (...args) => reportRun(mocha.suite, recording, () => run.apply(mocha, args));
  };

  if (loadFilesAsync) {
    prototype.loadFilesAsync = function (...args) {
      return loadWanted(this, () => loadFilesAsync.apply(this, args));
    };
    return;
  }
  // Before release 7.1, a run begins by loading whatever files it has.
  prototype.run = function (...args) {
    void loadWanted(this, () => loadFiles.call(this)).then(() => Object.assign(this, { files: [] }).run(...args));
    return new EventEmitter() as MochaRunner;
  };
}

/** Mocha itself gives up at the first file that does not load. */
async function loadEach(mocha: Mocha, load: () => Promise<void> | void): Promise<void> {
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
