import type { Ecosystem } from '../ecosystem.ts';

export const maven: Ecosystem = {
  name: 'maven',
  manifests: ['pom.xml'],
  code: /\.(?:java|kt|scala|groovy)$/,
  disposable: /\.class$/,
};
