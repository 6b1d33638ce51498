import type { Ecosystem } from '../ecosystem.ts';

export const ruby: Ecosystem = {
  name: 'ruby',
  manifests: ['Gemfile', 'Rakefile', '.rspec'],
  code: /\.(?:rb|rake)$/,
  lockFiles: ['Gemfile.lock'],
  dependencyFolders: ['.bundle'],
  variables: { BUNDLE_AUTO_INSTALL: 'false' },
};

export const CONFIGURATION: RegExp = /\/(Gemfile(\.lock)?|Rakefile|\.rspec|[^/]+\.gemspec)$/;
