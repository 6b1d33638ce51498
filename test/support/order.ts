import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** In a fresh clone vitest goes by a file's size, which says little of a table of stories. */
const LONGEST = [
  'test/versions/matrix.full.test.ts',
  'test/gate/runners.full.test.ts',
  'test/checks/tools.full.test.ts',
  'test/checks/build-formatters.full.test.ts',
  'test/package/git.full.test.ts',
  'test/gate/model.full.test.ts',
];

/** Leaves the short files for the end, so that no worker finishes a long one alone. */
export class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId, project }: TestSpecification): number =>
      LONGEST.some((path) => moduleId.endsWith(path)) ? 0 : project.name === 'full' ? 1 : 2;
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}
