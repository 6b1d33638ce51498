// The plugins of Maven and Gradle that fail a build for its style. A test run skips them, and each is a check instead.

export interface Formatter {
  name: 'spring-javaformat' | 'spotless' | 'checkstyle';
  maven: {
    artifact: string;
    /** What stands before a goal on the command line. */
    prefix: string;
    checks: string;
    mends?: string;
    /** The property that switches it off. */
    skip: string;
  };
  gradle: {
    /** Matches a line of a build script that applies it. */
    applied: RegExp;
    checks: string[];
    mends?: string;
    /** The class of the tasks that fail. */
    taskClass: string;
  };
}

export const FORMATTERS: readonly Formatter[] = [
  {
    name: 'spring-javaformat',
    maven: {
      artifact: 'spring-javaformat-maven-plugin',
      prefix: 'spring-javaformat',
      checks: 'validate',
      mends: 'apply',
      skip: 'spring-javaformat.skip',
    },
    gradle: {
      applied: /["']io\.spring\.javaformat["']|plugins\.spring\.?javaformat\b/i,
      checks: ['checkFormat'],
      mends: 'format',
      taskClass: 'io.spring.javaformat.gradle.tasks.CheckFormat',
    },
  },
  {
    name: 'spotless',
    maven: {
      artifact: 'spotless-maven-plugin',
      prefix: 'spotless',
      checks: 'check',
      mends: 'apply',
      skip: 'spotless.check.skip',
    },
    gradle: {
      applied: /["']com\.diffplug\.(gradle\.)?spotless["']|plugins\.(\w+\.)?spotless\b/,
      checks: ['spotlessCheck'],
      mends: 'spotlessApply',
      taskClass: 'com.diffplug.gradle.spotless.SpotlessCheck',
    },
  },
  {
    name: 'checkstyle',
    maven: { artifact: 'maven-checkstyle-plugin', prefix: 'checkstyle', checks: 'check', skip: 'checkstyle.skip' },
    gradle: {
      applied: /(\bid|\bplugin)[\s(:=]+["']checkstyle["']|^\s*`?checkstyle`?\s*$/,
      checks: ['checkstyleMain', 'checkstyleTest'],
      taskClass: 'org.gradle.api.plugins.quality.Checkstyle',
    },
  },
];
