import { expect, test } from 'vitest';
import { isAlive } from '../../src/system/process-tree.ts';
import { samples } from '../support/samples.ts';
import { servedProject, untilGone } from './support.ts';

test.each(['stopped', 'killed'])('a warm runner goes when its daemon is %s', async (fate) => {
  const { files, harmless, source } = samples.pytest;
  const conftest = 'import os\n\nopen("../runner", "w").write(str(os.getppid()))\n';
  const { apply, cli, outside, registration, read } = servedProject({ files: { ...files, 'conftest.py': conftest } });
  await apply(harmless);
  await apply({ path: source, content: files[source] });
  const [runner, daemon] = [Number(read(outside('runner'))), registration.address().pid];
  expect(runner).not.toBe(daemon);
  expect(isAlive(runner)).toBe(true);
  if (fate === 'killed') process.kill(daemon, 'SIGKILL');
  else await cli(['daemon', 'stop']);
  await untilGone(runner);
});
