import { parser } from '@lezer/python';
import type { Language } from '../runner.ts';

export const language: Language = {
  parserFor: (path) => (path.endsWith('.py') ? parser : undefined),
  // An attribute of None is a wrong value, not a wrong name. The last three are a model ahead of its migration.
  unresolved:
    /\b(Name|UnboundLocal|Import|ModuleNotFound|Field)Error\b|AttributeError(?!.*NoneType)|TypeError(?!.*NoneType).*(not callable|await|coroutine)|TypeError.*(argument|abstract)|values to unpack|fixture .* not found|no such (column|table)|no column named|(column|relation) .* does not exist/,
  snapshots: {
    failure: /== snapshot\b/,
    update: ({ command, root }) => ({ command: `${command} --snapshot-update`, dir: root }),
  },
};
