// Runs in vitest's workers. They report in batches, so a test that never yields would go unnamed.

import { record } from '../instrumentation/channel.ts';
import { recordLoads, requiredFiles } from '../instrumentation/loads.ts';
import { beginObserving } from '../instrumentation/observing.ts';
import { beginRecording } from '../instrumentation/recording.ts';
import { titlePattern } from '../instrumentation/single-tests.ts';
import { identify, type ModuleHolder, modulesOf, type Task } from '../instrumentation/vitest-api.ts';
import { TAKEN_PLAN } from '../protocol.ts';

const USED = Symbol.for('keepgreen.used');

interface Api {
  beforeEach(hook: (context: { task: Task }) => void): void;
  afterAll(hook: () => void): void;
}

// An import of `vitest` would be looked for beside keepgreen. This is what `import.meta.vitest` stands for.
const { __vitest_index__: api, __vitest_worker__: worker } = globalThis as {
  __vitest_index__?: Api;
  __vitest_worker__?: ModuleHolder & { filepath?: string; config?: { testNamePattern?: RegExp } };
};

// Where files share a worker, an earlier one may have emptied the environment.
if (process.env[TAKEN_PLAN]) {
  const titles = titlePattern();
  if (titles && worker?.config) worker.config.testNamePattern ??= new RegExp(titles);
  const observer = beginObserving();
  api?.beforeEach(({ task }) => {
    const { file, names } = identify(task);
    record({ type: 'start', file, names });
    observer?.beginTest(file, names);
  });
  if (observer) api?.afterAll(() => observer.end());
  if (worker && api) traceFile(api, worker, worker.filepath);
}

function traceFile({ afterAll }: Api, holder: ModuleHolder, path: string | undefined): void {
  // A file that shares its worker may use what an earlier one has loaded, or computed.
  const isFirst = !Reflect.has(process, USED);
  Reflect.defineProperty(process, USED, { value: true });
  const recording = path && isFirst ? beginRecording({ path }) : undefined;
  afterAll(() => {
    const modules = [...modulesOf(holder), ...requiredFiles()];
    recordLoads(modules);
    recording?.end({ modules });
  });
}
