import { installPackage } from '../../scripts/package/install.ts';

export default function setup({ provide }) {
  const { remove, ...installation } = installPackage();
  provide('installation', installation);
  provide('certificates', process.env.NODE_EXTRA_CA_CERTS);
  return remove;
}
