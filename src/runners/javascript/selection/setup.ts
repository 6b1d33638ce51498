import { dirname, sep } from 'node:path';
import { isWithin } from '../../../system/paths.ts';
import type { Project } from '../project.ts';
import { findConfigs, namedInManifests } from './configs.ts';
import type { Graph } from './graph.ts';
import { namedIn } from './named-files.ts';
import { scanFile } from './scan.ts';

/** The code that the tool loads for every test, though no test imports it. */
export interface Setup {
  /** Its configuration, and the files that the script names. */
  configs: string[];
  /** What those name in turn, automatic mocks, and mocha's root hooks. */
  fixtures: string[];
}

export function findSetup(project: Project, graph: Graph): Setup {
  const { root, script, view } = project;
  const configs = findConfigs(project, graph);
  const sharesProcess = script.tools.includes('mocha');
  const fixtures = [
    ...configs.flatMap((path) => namedIn(view.read(path) ?? '', [dirname(path), root], graph)),
    ...namedInManifests(root, graph),
    ...[...graph.files.values()]
      .filter((file) => isWithin(root, file.path))
      .filter((file) => file.path.includes(`${sep}__mocks__${sep}`) || (sharesProcess && scanFile(file).sharesState))
      .map(({ path }) => path),
  ];
  return { configs, fixtures };
}
