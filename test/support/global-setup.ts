import { installPackage } from '../../scripts/package/install.ts';

export default function setup({ provide }) {
  const { remove, ...installation } = installPackage();
  provide('installation', installation);
  return remove;
}
