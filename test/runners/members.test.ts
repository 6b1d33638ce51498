import { expect, it } from 'vitest';
import { memberFolders } from '../../src/runners/shared/members.ts';
import { createProject } from '../support/project.ts';

it('finds the folders that globs name, and none among dependencies', () => {
  const folders = ['app', 'libs/a', 'libs/a/src', 'libs/old', 'deep/x/y', 'deep/node_modules/y'];
  const project = createProject(Object.fromEntries(folders.map((folder) => [`${folder}/file`, ''])));
  expect(memberFolders(project.root, ['.', 'app', 'libs/*', 'deep/**/y', 'gone/*'], ['libs/old'])).toEqual(
    ['app', 'deep/x/y', 'libs/a'].map(project.path),
  );
});
