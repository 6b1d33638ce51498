import type { Ecosystem } from '../ecosystem.ts';

export const PHPUNIT_SETTINGS: readonly string[] = ['phpunit.xml', 'phpunit.xml.dist', 'phpunit.dist.xml'];

export const php: Ecosystem = {
  name: 'php',
  manifests: [...PHPUNIT_SETTINGS, 'composer.json'],
  code: /\.php$/,
  lockFiles: ['composer.lock'],
};
