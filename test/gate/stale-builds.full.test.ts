import { expect, test } from 'vitest';
import { gatedProject } from '../support/gated.ts';
import { samples } from '../support/samples.ts';

test("Python's bytecode does not serve a reverted edit of the same size", async () => {
  const { pytest } = samples;
  const project = gatedProject(pytest.files, { env: { PYTHONDONTWRITEBYTECODE: '' } });
  const run = 'python3 -c "from shapes import flat; print(flat.area(4, 5))"';
  await project.exec(
    `sed -i 's/width \\* height/width + height/' ${pytest.source}; touch -d @4000000000 ${pytest.source}; ${run}`,
  );
  expect(project.shell(`touch -d @4000000000 ${pytest.source}; ${run}`)).toBe('20\n');
});

test('a file that is moved in with an old date is not served from the last build', async () => {
  const { cargo } = samples;
  const project = gatedProject({ ...cargo.files, 'draft.txt': cargo.files[cargo.source].replace('*', '+') });
  project.shell('touch -d @1000000000 draft.txt');
  await project.gate.check();
  expect((await project.exec(`mv draft.txt ${cargo.source}`)).outcome).toBe('reverted');
});
