import type { Language } from '../runner.ts';

/** The exceptions are known by their endings. */
const BUILT_IN =
  /^(abs|aiter|all|anext|any|ascii|bin|bool|breakpoint|bytearray|bytes|callable|chr|classmethod|compile|complex|delattr|dict|dir|divmod|enumerate|eval|exec|exit|filter|float|format|frozenset|getattr|globals|hasattr|hash|help|hex|id|input|int|isinstance|issubclass|iter|len|list|locals|map|max|memoryview|min|next|object|oct|open|ord|pow|print|property|quit|range|repr|reversed|round|set|setattr|slice|sorted|staticmethod|str|sum|super|tuple|type|vars|zip|__\w+__|\w*(Error|Warning|Exception|ExceptionGroup|Exit|Interrupt|Iteration))$/;
const STAR_IMPORT = /\bimport +\*/;

export const language: Language = {
  isGlobal: (name, source) => BUILT_IN.test(name) || STAR_IMPORT.test(source),
  // An attribute of None is a wrong value, not a wrong name. The last three are a model ahead of its migration.
  unresolved:
    /\b(Name|UnboundLocal|Import|ModuleNotFound|Field)Error\b|AttributeError(?!.*NoneType)|TypeError(?!.*NoneType).*(not callable|await|coroutine)|TypeError.*(argument|abstract)|values to unpack|fixture .* not found|no such (column|table)|no column named|(column|relation) .* does not exist/,
  snapshots: {
    failure: /== snapshot\b/,
    update: ({ command, root }) => ({ command: `${command} --snapshot-update`, dir: root }),
  },
};
