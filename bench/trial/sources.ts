const CODE = /\.(rs|py|go|[cm]?[jt]sx?)$/;
const NOT_PRODUCT = [
  /(^|\/)(\.[^/]+|_*tests?_*|testdata|fixtures?|docs?|examples?|demos?|bench\w*|fuzz\w*|profil\w+|scripts|tools|vendor|dist)\//,
  /(^|\/)(test_[^/]+|conftest|setup|build|tests?|\.[^/]+)\.\w+$/,
  /[._-](test|spec|bench|config|d|test-d)\.\w+$/,
];
const TEST = /(^|\/)(_*tests?_*\/|testdata\/|(test_[^/]+|tests?)\.\w+$)|[._-](test|spec)\.\w+$/;

export function isTest(path: string): boolean {
  return TEST.test(path);
}

/** Whether a path holds the project's own code, as opposed to its tests, documents and tooling. */
export function isSource(path: string): boolean {
  return CODE.test(path) && !NOT_PRODUCT.some((pattern) => pattern.test(path));
}
