import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { runProgram } from '../../src/system/process.ts';
import { temporaryFolder } from './project.ts';
import { type Api, type Step, startScriptedModel } from './scripted-model.ts';

export interface Session {
  /** The project folder. */
  cwd: string;
  script: Step[];
  /** Nothing is inherited but PATH, so pass what the project's tools need, such as RUSTUP_HOME. */
  env?: Record<string, string>;
  /** More arguments for the harness. */
  args?: string[];
}

type Launch = (place: { home: string; modelUrl: string }) => {
  /** Node, unless the harness is a native program. */
  file?: string;
  argv: string[];
  env: Record<string, string>;
};

const TIME_LIMIT_MS = 200_000;

/** Runs a harness to its end, with a fresh home and a scripted model. Throws unless it exits with 0. */
export async function runHeadless({ cwd, script, env, args = [] }: Session, launch: Launch, api?: Api) {
  const home = temporaryFolder();
  const model = await startScriptedModel(script, api);
  try {
    const harness = launch({ home, modelUrl: model.url });
    const lines = [];
    const exit = await runProgram(
      {
        file: harness.file ?? process.execPath,
        args: [...harness.argv, ...args],
        cwd,
        env: { PATH: process.env.PATH, ...env, HOME: home, TMPDIR: temporaryFolder(), ...harness.env },
      },
      { signal: AbortSignal.timeout(TIME_LIMIT_MS), onLine: (line) => lines.push(line) },
    );
    const output = lines.join('\n');
    if (exit.ended !== 'exited' || exit.code !== 0)
      throw new Error(`The harness failed: ${JSON.stringify(exit)}\n${output}`);
    return { told: model.told(), requests: model.requests, output, home };
  } finally {
    model.close();
  }
}

/** Starts a harness that reads one JSON message a line. It is ended with the test. */
export async function converse({ cwd, script, env, args = [] }: Session, launch: Launch) {
  const home = temporaryFolder();
  const model = await startScriptedModel(script);
  const harness = launch({ home, modelUrl: model.url });
  const child = execa(harness.file ?? process.execPath, [...harness.argv, ...args], {
    cwd,
    env: { PATH: process.env.PATH, ...env, HOME: home, TMPDIR: temporaryFolder(), ...harness.env },
    extendEnv: false,
    reject: false,
    timeout: TIME_LIMIT_MS,
  });
  let output = '';
  child.stdout.on('data', (chunk) => {
    output += chunk;
  });
  onTestFinished(async () => {
    child.stdin.end();
    await child;
    model.close();
  });
  return {
    send: (message: object) => child.stdin.write(`${JSON.stringify(message)}\n`),
    output: () => output,
    told: () => model.told().map(({ text }) => text),
  };
}

export function layOut(folder: string, files: Record<string, string>) {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, name)), { recursive: true });
    fs.writeFileSync(join(folder, name), content);
  }
}
