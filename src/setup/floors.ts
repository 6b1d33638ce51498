// The oldest release of each tool that keepgreen supports, and which release a project has. It runs no code of the project.

import { join } from 'node:path';
import { z } from 'zod';
import type { ListedCheck } from '../model/checks.ts';
import { findVenv } from '../runners/python/interpreter.ts';
import type { Suite } from '../runners/runner.ts';
import type { Context } from '../sessions/context.ts';
import { entriesOf, readText } from '../system/files.ts';
import { tryParseJson } from '../system/json.ts';
import { ancestors } from '../system/paths.ts';
import { readProgram } from '../system/process.ts';
import type { Observation } from './finding.ts';

/** A harness's program, a suite's runner or a check's command, and the folder that it runs in. */
export interface ToolUse {
  words: string;
  dir: string;
}

type VersionReader = (context: Context, dir: string) => string | undefined | Promise<string | undefined>;

interface Floor {
  tool: string;
  floor: string;
  usedBy: RegExp;
  versionIn: VersionReader;
  /** An older release does not know the options that it is given. */
  isNeeded?: boolean;
}

const ASK_LIMIT_MS = 5000;
const VERSION = /\d+\.\d+(\.\d+)?/;

/** The same as in docs/test-tools.md. */
export const FLOORS: readonly Floor[] = [
  { tool: 'Claude Code', floor: '2.1.118', usedBy: /^claude$/, versionIn: ofProgram('claude') },
  { tool: 'vitest', floor: '1', usedBy: /\bvitest\b/, versionIn: ofNpmPackage('vitest') },
  { tool: 'jest', floor: '27', usedBy: /\bjest\b/, versionIn: ofNpmPackage('jest') },
  { tool: 'mocha', floor: '10', usedBy: /\bmocha\b/, versionIn: ofNpmPackage('mocha') },
  { tool: 'TypeScript', floor: '4', usedBy: /\btsc\b/, versionIn: ofNpmPackage('typescript') },
  { tool: 'Python', floor: '3.8', usedBy: /^(pytest|unittest|django)$/i, versionIn: ofPython },
  { tool: 'pytest', floor: '7', usedBy: /^pytest$/, versionIn: ofPythonPackage('pytest') },
  {
    tool: 'mypy',
    floor: '1.11',
    usedBy: /\bmypy\b/,
    versionIn: ofPythonPackage('mypy', ofProgram('mypy')),
    isNeeded: true,
  },
  {
    tool: 'golangci-lint',
    floor: '2',
    usedBy: /\bgolangci-lint\b/,
    versionIn: ofProgram('golangci-lint'),
    isNeeded: true,
  },
];

export function toolsOf(suites: readonly Suite[], checks: readonly ListedCheck[]): ToolUse[] {
  return [
    ...suites.map(({ runner, root }) => ({ words: runner, dir: root })),
    ...checks.map(({ command, dir }) => ({ words: command, dir })),
  ];
}

/** A fault for each tool in use that is too old. One whose release cannot be told is taken to be new enough. */
export async function examineVersions(context: Context, uses: readonly ToolUse[]): Promise<Observation[]> {
  const observations = new Map<string, Observation>();
  for (const { tool, floor, usedBy, versionIn, isNeeded } of FLOORS) {
    for (const dir of new Set(uses.filter(({ words }) => usedBy.test(words)).map((use) => use.dir))) {
      const version = await versionIn(context, dir);
      if (!version || version.localeCompare(floor, 'en', { numeric: true }) >= 0) continue;
      const text = `${tool} ${version} is older than keepgreen fully supports${isNeeded ? ', so this check cannot run' : ''}`;
      observations.set(text, { text, fix: `upgrade to ${tool} ${floor} or later` });
    }
  }
  return [...observations.values()];
}

function ofProgram(file: string): VersionReader {
  return async ({ env }, cwd) => {
    const output = await readProgram({ file, args: ['--version'], cwd, env }, AbortSignal.timeout(ASK_LIMIT_MS));
    return VERSION.exec(output ?? '')?.[0];
  };
}

function ofNpmPackage(name: string): VersionReader {
  const schema = z.object({ version: z.string() });
  return (_, dir) =>
    ancestors(dir)
      .map((folder) => tryParseJson(schema, readText(join(folder, 'node_modules', name, 'package.json'))))
      .find(Boolean)?.version;
}

function ofPython(context: Context, dir: string): ReturnType<VersionReader> {
  const venv = findVenv(dir, context.here.root, context.env);
  if (!venv) return ofProgram('python3')(context, dir);
  return /^version(?:_info)? *= *(\d+\.\d+)/m.exec(readText(join(venv, 'pyvenv.cfg')))?.[1];
}

function ofPythonPackage(name: string, outsideVenv?: VersionReader): VersionReader {
  return (context, dir) => {
    const venv = findVenv(dir, context.here.root, context.env);
    const libraries = venv
      ? [join(venv, 'Lib'), ...entriesOf(join(venv, 'lib')).map((one) => join(venv, 'lib', one.name))]
      : [];
    const installed = libraries
      .flatMap((library) => entriesOf(join(library, 'site-packages')))
      .find((one) => one.name.startsWith(`${name}-`) && one.name.endsWith('.dist-info'));
    return installed ? VERSION.exec(installed.name)?.[0] : outsideVenv?.(context, dir);
  };
}
