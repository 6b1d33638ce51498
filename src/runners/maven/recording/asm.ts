// The agent edits bytecode with ASM. Gradle comes with it, and Maven's compiler and Surefire fetch it.

import { realpathSync } from 'node:fs';
import { userInfo } from 'node:os';
import { basename, delimiter, dirname, join } from 'node:path';
import { attempt } from '../../../system/errors.ts';
import { entriesOf, readText } from '../../../system/files.ts';
import type { Environment } from '../../../system/process.ts';

const JAR = /^asm-9[.\d]*\.jar$/;
const REPOSITORY = /(?<=-Dmaven\.repo\.local=)\S+|(?<=<localRepository>)[^<]+/g;

/** The newest on this machine, since each reads the class files of Java releases up to its own time. */
export function findAsm(env: Environment): string | undefined {
  // The JVM takes its home from the account, whatever HOME says.
  const homes = [env.HOME, attempt(() => userInfo().homedir)].flatMap((home) => home || []);
  const folders = [
    ...mavenRepositories(env, homes).flatMap((repository) => within(join(repository, 'org/ow2/asm/asm'))),
    ...gradleInstallations(env, homes).map((installation) => join(installation, 'lib')),
  ];
  return [...new Set(folders)]
    .flatMap(within)
    .filter((path) => JAR.test(basename(path)))
    .sort((a, b) => basename(a, '.jar').localeCompare(basename(b, '.jar'), 'en', { numeric: true }))
    .at(-1);
}

function mavenRepositories(env: Environment, homes: readonly string[]): string[] {
  const settings = [env.MAVEN_OPTS, env.MAVEN_ARGS, ...homes.map((home) => readText(join(home, '.m2/settings.xml')))];
  return [...(settings.join('\n').match(REPOSITORY) ?? []), ...homes.map((home) => join(home, '.m2/repository'))];
}

function gradleInstallations(env: Environment, homes: readonly string[]): string[] {
  const userHomes = env.GRADLE_USER_HOME ? [env.GRADLE_USER_HOME] : homes.map((home) => join(home, '.gradle'));
  const ofWrappers = userHomes.flatMap((home) => within(join(home, 'wrapper/dists')).flatMap(within).flatMap(within));
  const programs = (env.PATH ?? '')
    .split(delimiter)
    .flatMap((dir) => attempt(() => realpathSync(join(dir, 'gradle'))) ?? []);
  return [...ofWrappers, ...programs.map((program) => dirname(dirname(program)))];
}

function within(dir: string): string[] {
  return entriesOf(dir).map(({ name }) => join(dir, name));
}
