import { overriding, replaceExports } from './modules.ts';

interface Arguments {
  testNamePattern?: string;
}

interface Outcome {
  results: { success: boolean; numFailedTestSuites: number };
}

interface Core {
  runCLI(argv: Arguments, projects: string[]): Promise<Outcome>;
}

type Run = (argv: Arguments) => Promise<Outcome>;

/** Puts `wrapper` around jest's whole run, and around any wrapper that was given earlier. */
export function wrapRuns(wrapper: (run: Run, argv: Arguments) => Promise<Outcome>): void {
  replaceExports<Core>(/\/@jest\/core\/build\/(jest|index)\.js$/, (real) =>
    overriding(real, { runCLI: (argv, projects) => wrapper((next) => real.runCLI(next, projects), argv) }),
  );
}
