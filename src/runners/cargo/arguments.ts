/** The arguments of a project's `cargo test`, sorted. */
export interface Arguments {
  /** What comes before the options: `+nightly test`. */
  subcommand: string[];
  packages: Option[];
  targets: Option[];
  features: string[];
  /** Cargo's other options, passed on as they are. */
  flags: string[];
  /** What tells the test harness to run some names and not others. */
  filters: string[];
  /** The harness's other options. */
  harnessFlags: string[];
}

export type Option = [name: string, value?: string];

const TAKES_VALUE =
  /^(?:-[pFjZEP]|--(?:filterset|retries|partition|cargo-profile|run-ignored|package|exclude|features|jobs|test|bin|example|bench|profile|target|target-dir|config|color|message-format|skip|test-threads|format|logfile))$/;
const PACKAGES = /^(?:-p|--(?:package|workspace|all|exclude))$/;
const TARGETS = /^--(?:lib|doc|bins?|tests?|examples?|bench(?:es)?|all-targets)$/;
/** These change the output that we read. */
const DROPPED =
  /^(?:-q|-v+|--(?:quiet|verbose|color|message-format|no-fail-fast|no-?capture|show-output|format|logfile))$/;
/** With these, the command is not a plain run of the tests in this folder. */
const UNSUPPORTED = /^(?:-C|--(?:manifest-path|no-run|list))$/;

export function parseArguments(words: readonly string[]): Arguments | undefined {
  const toolchain = words.filter((word, index) => index === 0 && word.startsWith('+'));
  const action = words[toolchain.length] === 'nextest' ? ['nextest', 'run'] : ['test'];
  const rest = words
    .slice(toolchain.length)
    .toSpliced(words.indexOf(action[0] ?? '') - toolchain.length, action.length);
  const end = rest.includes('--') ? rest.indexOf('--') : rest.length;
  const own = optionsIn(rest.slice(0, end));
  const harness = optionsIn(rest.slice(end + 1));
  if ([...own, ...harness].some(([name]) => UNSUPPORTED.test(name))) return undefined;

  const isFeatures = ([name]: Option): boolean => name === '-F' || name === '--features';
  const isFilter = ([name]: Option): boolean => !name.startsWith('-') || name === '--skip' || name === '--exact';
  const isSorted = (option: Option): boolean =>
    PACKAGES.test(option[0]) || TARGETS.test(option[0]) || isFeatures(option) || isFilter(option);
  return {
    subcommand: [...toolchain, ...action],
    packages: own.filter(([name]) => PACKAGES.test(name)),
    targets: own.filter(([name]) => TARGETS.test(name)),
    features: own.filter(isFeatures).flatMap(([, list]) => list?.match(/[^\s,]+/g) ?? []),
    flags: wordsOf(own.filter((option) => !isSorted(option))),
    filters: wordsOf([...own, ...harness].filter(isFilter)),
    harnessFlags: wordsOf(harness.filter((option) => !isFilter(option))),
  };
}

export function wordsOf(options: readonly Option[]): string[] {
  return options.map(([name, value]) => (value === undefined ? name : `${name}${name[1] === '-' ? '=' : ''}${value}`));
}

function optionsIn(words: string[]): Option[] {
  const options: Option[] = [];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const [, name = word, inline] = /^(--[^=]+)=(.*)$/s.exec(word) ?? /^(-[pFjZ])(.+)$/.exec(word) ?? [];
    options.push([name, inline ?? (TAKES_VALUE.test(name) ? words.shift() : undefined)]);
  }
  return options.filter(([name]) => !DROPPED.test(name));
}
