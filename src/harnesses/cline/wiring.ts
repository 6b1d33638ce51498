import { join, resolve } from 'node:path';
import { programPath } from '../../system/installation.ts';
import { homeFolder } from '../../system/state-folder.ts';
import { DEPENDENCY, type Harness, type Scope, type Splice } from '../harness.ts';
import { inScope } from '../shared/hook-command.ts';
import { lineSplice, SCRIPT_MARK } from '../shared/line-splice.ts';
import { answerCline } from './hook.ts';

export const cline: Harness = {
  name: 'cline',
  title: 'Cline',
  program: 'cline',
  projectFolder: '.cline',
  userFolder: (env) => resolve(env.CLINE_DIR || join(homeFolder(env), '.cline')),
  answer: answerCline,
  splice: (scope, folder) => hookScript(scope, folder, 'PostToolUse'),
  furtherSplices: (scope, folder) =>
    ['PreToolUse', 'TaskStart', 'TaskComplete', 'SessionShutdown'].map((event) => hookScript(scope, folder, event)),
};

/** A hook is a file that is named after its event. Cline runs each of that name, and one with this ending by Node. */
function hookScript(scope: Scope, folder: string, event: string): Splice {
  const program = scope === 'shared' ? `../../${DEPENDENCY}/dist/keepgreen.cjs` : programPath;
  const args = inScope('hook cline', scope).split(' ');
  const splice = lineSplice({
    path: join(folder, 'hooks', `${event}.cjs`),
    summary: `keepgreen's ${event} hook`,
    mark: SCRIPT_MARK,
    line: `process.argv.push(...${JSON.stringify(args)}); require(${JSON.stringify(program)});`,
  });
  return {
    ...splice,
    addTo(text) {
      // Two programs in one file would share one input and one answer.
      if (text.trim())
        throw new Error(`it is a hook of yours. Rename it to ${event} with a #! line, and Cline runs both`);
      return splice.addTo(text);
    },
  };
}
