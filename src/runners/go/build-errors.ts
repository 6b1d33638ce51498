import { dirname, resolve } from 'node:path';
import { isWithin } from '../../system/paths.ts';
import type { Fault, Place, Unit } from '../runner.ts';
import { oneLine } from '../shared/output.ts';
import { isTestFile } from './outline.ts';
import type { Project } from './project.ts';
import { hiddenWith } from './test-files.ts';

/** Why a package did not build, and what would let its other tests run. */
export interface BuildFailure {
  faults: Fault[];
  /** The test files that stand in the way. */
  hide: string[];
  /** The code compiles, and only vet objects. */
  vet: boolean;
}

interface BuildError {
  place: Place;
  lines: string[];
}

const ERROR = /^(?:vet: )?(\S.*?\.(?:go|[chs]|mod|work)):(\d+)(?::\d+)?: (.*)/;
/** The package has nothing to build under the project's tags, so `./...` passes over it. */
const EMPTY = /build constraints exclude all Go files|no Go files in/;

/** `hidden` are the files that this build left out. */
export function readBuildFailure(
  project: Project,
  unit: Unit,
  output: readonly string[],
  hidden: readonly string[],
): BuildFailure {
  const { root, view } = project;
  const dir = resolve(root, unit);
  const errors = errorsIn(output, root);
  const vet = output.some((line) => line.startsWith('# ['));
  if (errors.length === 0) {
    const said = output.filter((line) => !line.startsWith('#'));
    const empty = said.some((line) => EMPTY.test(line) && line.endsWith(dir)) && said.length === 1;
    return { faults: empty ? [] : [{ unit, message: oneLine(said) || 'build failed', places: [] }], hide: [], vet };
  }
  const faultOf = (own: readonly BuildError[]): Fault => ({
    unit,
    message: oneLine(own[0]?.lines ?? []),
    places: own.map(({ place }) => place).filter(({ file }) => isWithin(view.top, file)),
  });
  const files = [...new Set(errors.map(({ place }) => place.file))];
  if (!files.every((file) => isTestFile(file) && dirname(file) === dir)) {
    return { faults: [faultOf(errors)], hide: [], vet };
  }
  const hiddenText = hidden.map((file) => view.read(file) ?? '').join('\n');
  const real = errors.filter((error) => !missesHiddenName(error, hiddenText));
  const faults = files.flatMap((file) => {
    const own = real.filter(({ place }) => place.file === file);
    return own.length > 0 ? [{ ...faultOf(own), file }] : [];
  });
  return { faults, hide: vet ? [] : files.flatMap((file) => hiddenWith(file, view)), vet };
}

function errorsIn(output: readonly string[], root: string): BuildError[] {
  const errors: BuildError[] = [];
  for (const text of output) {
    const [, file, line, message = ''] = ERROR.exec(text) ?? [];
    if (file && message !== 'too many errors') {
      errors.push({ place: { file: resolve(root, file), line: Number(line) }, lines: [message] });
    } else if (text.startsWith('\t')) errors.at(-1)?.lines.push(text);
  }
  return errors;
}

/** Whether the error is of our own making: it misses a helper that a hidden file declares. */
function missesHiddenName({ lines: [message = ''] }: BuildError, hiddenText: string): boolean {
  const name = /(?:undefined: (?:\w+\.)?|no field or method |missing method )(\w+)/.exec(message)?.[1];
  if (name === undefined) return false;
  const declaration = String.raw`^(?:func (?:\([^)]*\) )?|(?:type|var|const) (?:\([\s\S]*?^\t)?)${name}(?:\(|\[| +[=\w*[]|$)`;
  return new RegExp(declaration, 'm').test(hiddenText);
}
