/** The arguments of a project's `go test`, sorted. */
export interface Arguments {
  patterns: string[];
  run?: string;
  skip?: string;
  /** Passed on as they are. */
  flags: string[];
  /** `-args` and all that follows it, which is for the test program. */
  programArgs: string[];
}

const TAKES_VALUE = new Set(
  `asmflags bench benchtime blockprofile buildmode compiler count covermode coverpkg coverprofile cpu cpuprofile exec
   gcflags ldflags memprofile mod modfile mutexprofile outputdir p parallel pgo run shuffle skip tags timeout toolexec
   trace vet`.split(/\s+/),
);
/** These stop at the first failure, repeat, or write reports into the project. */
const DROPPED = /^(?:failfast|count|json|v|bench|trace|\w+profile)$/;
/** With these, the command is not a plain run of the tests in this folder. */
const UNSUPPORTED = /^(?:C|c|o|overlay|fuzz|list)$/;

export function parseArguments(words: readonly string[]): Arguments | undefined {
  const parsed: Arguments = { patterns: [], flags: [], programArgs: [] };
  const rest = [...words];
  let patternsEnded = false;
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [, name, inline] = /^--?(?:test\.)?([^=]+)(?:=(.*))?$/s.exec(word) ?? [];
    if (name === undefined) {
      (patternsEnded ? parsed.flags : parsed.patterns).push(word);
      continue;
    }
    if (UNSUPPORTED.test(name)) return undefined;
    patternsEnded = parsed.patterns.length > 0;
    const value = inline ?? (TAKES_VALUE.has(name) ? rest.shift() : undefined);
    if (name === 'args') parsed.programArgs.push(word, ...rest.splice(0));
    else if (name === 'run' || name === 'skip') parsed[name] = value;
    else if (!DROPPED.test(name)) parsed.flags.push(value === undefined ? word : `-${name}=${value}`);
  }
  return { ...parsed, patterns: parsed.patterns.length > 0 ? parsed.patterns : ['.'] };
}
