import type { Ecosystem } from '../ecosystem.ts';

export const command: Ecosystem = {
  name: 'command',
  manifests: ['keepgreen.json'],
  code: /\.(?:sh|pl)$/,
};
