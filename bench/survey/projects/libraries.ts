import { edit, type Project } from '../project.ts';

export const LIBRARIES: readonly Project[] = [
  {
    name: 'gin-gonic/gin',
    commit: 'dcaa429',
    harmless: edit('utils.go', 'if str == ""', 'if len(str) == 0'),
    fault: edit('utils.go', 'return finalPath + "/"', 'return finalPath + "//"'),
    unloaded: edit('context_appengine.go', '= PlatformGoogleAppEngine', '= PlatformCloudflare'),
  },
  {
    name: 'iamkun/dayjs',
    commit: '0f6c19e',
    harmless: edit('src/plugin/isLeapYear/index.js', '% 100 !== 0', '% 100 > 0'),
    fault: edit('src/plugin/isLeapYear/index.js', '% 400 === 0', '% 400 === 1'),
    unloaded: edit('karma.sauce.conf.js', '200000', '210000'),
  },
  {
    name: 'fastify/fastify',
    commit: '83e6976',
    harmless: edit('lib/req-id-gen-factory.js', 'nextReqId + 1', '1 + nextReqId'),
    fault: edit('lib/req-id-gen-factory.js', 'nextReqId = 0', 'nextReqId = 1'),
    unloaded: edit('examples/simple.js', '3000', '3001'),
  },
  {
    name: 'sindresorhus/ky',
    commit: '3419113',
    harmless: edit('source/utils/normalize.ts', 'retry.methods && !', 'retry.methods !== undefined && !'),
    fault: edit('source/utils/normalize.ts', 'limit: 2,', 'limit: 3,'),
    unloaded: edit('media/logo.svg', '#4A4B4C" d="M395.5', '#4A4B4D" d="M395.5'),
  },
  {
    name: 'TanStack/query',
    commit: '40321a0',
    harmless: edit('packages/query-core/src/utils.ts', '[...items, item]', 'items.concat([item])'),
    fault: edit('packages/query-core/src/utils.ts', 'newItems.slice(1)', 'newItems.slice(2)'),
    unloaded: edit('scripts/generate-labeler-config.ts', "'.DS_Store'", "'.DS_Store', 'Thumbs.db'"),
  },
  {
    name: 'trpc/trpc',
    commit: '340811b',
    harmless: edit(
      'packages/server/src/unstable-core-do-not-import/http/getHTTPStatusCode.ts',
      'httpStatuses.size !== 1',
      '!(httpStatuses.size === 1)',
    ),
    fault: edit(
      'packages/server/src/unstable-core-do-not-import/http/getHTTPStatusCode.ts',
      'return 207',
      'return 206',
    ),
    unloaded: edit('scripts/version.ts', 'Running custom script', 'Running a script'),
  },
  {
    name: 'immerjs/immer',
    commit: '061c242',
    harmless: edit('src/utils/common.ts', '1 / x === 1 / y', '1 / y === 1 / x'),
    fault: edit('src/utils/common.ts', 'x !== x && y !== y', 'x !== x && y === y'),
    unloaded: edit('__performance_tests__/todo.mjs', 'MAX = 50000', 'MAX = 40000'),
  },
  {
    name: 'validatorjs/validator.js',
    commit: 'cdb7daf',
    harmless: edit('src/lib/isPort.js', 'min: 0, max', 'min: -0, max'),
    fault: edit('src/lib/isPort.js', '65535', '65536'),
    unloaded: edit('bower.json', '"test"', '"tests"'),
  },
];
