import { describe, expect, test } from 'vitest';
import { HEADS } from '../runners/javascript/support.ts';
import { edit, gatedProject } from '../support/gated.ts';

const SECRET = 'tk-9f8e7d6c5b4a39281706';
const lineOf = ({ text }) => text.split('\n').find((line) => / returned .*, was /.test(line));

async function breakAndRead(files, change) {
  const project = gatedProject({ ...files, '.gitignore': 'node_modules\n' }, { env: { SHOP_TOKEN: SECRET } });
  const verdict = await project.gate.apply(change);
  expect(verdict.outcome, verdict.text).toBe('reverted');
  return lineOf(verdict);
}

describe('in JavaScript', () => {
  const spec = (tool, load, body) =>
    `${HEADS[tool]}\n${load}\ndescribe('cart', () => it('adds up', async () => { ${body} }));\n`;
  const inPackage = (tool, source, body) => ({
    'package.json': JSON.stringify({ scripts: { test: tool } }),
    'price.js': source,
    'test/price.test.js': spec(tool, "const lib = require('../price.js');", body),
  });

  test('vitest shows an async method in TypeScript, with the arguments as they came in', async () => {
    const files = {
      'package.json': '{ "type": "module", "scripts": { "test": "vitest" } }',
      'price.ts': `export class Cart {
        async total(prices: number[], { off }: { off: number }): Promise<{ sum: number }> {
          const [first = 0] = prices.splice(0, 1);
          await null;
          return { sum: first - off };
        }
      }`,
      'price.test.ts': spec(
        'vitest',
        "import { Cart } from './price';",
        'expect(await new Cart().total([1000, 5], { off: 10 })).toEqual({ sum: 990 });',
      ),
    };
    expect(await breakAndRead(files, edit('price.ts', '- off', '+ off'))).toBe(
      'total([1000, 5], {off: 10}) returned {sum: 1010}, was {sum: 990}',
    );
  });

  test('jest shows the first call that differs, and runs no getter or trap to read it', async () => {
    const files = inPackage(
      'jest',
      'exports.fee = (price, ...rest) => price - rest.length;\nexports.discount = (price, percent = 10, a, b) => price - percent;',
      `let reads = 0;
      const spies = [{ get a() { return reads++; } }, new Proxy({}, new Proxy({}, { get: () => void reads++ }))];
      lib.discount(5, 0, ...spies);
      const price = lib.discount(1000, 100, ...spies);
      assert.deepEqual([reads, price], [0, 900]);`,
    );
    expect(await breakAndRead(files, edit('price.js', '- percent', '+ percent'))).toBe(
      'discount(1000, 100, <Object>, <Object>) returned 1100, was 900',
    );
  });

  test('no values are shown where the debugger itself would run a getter of the project', async () => {
    const files = inPackage(
      'mocha',
      'exports.discount = function (price, percent) { return price - percent; };',
      `let reads = 0;
      const price = lib.discount.call({ get splice() { return reads++; } }, 1000, 100);
      assert.deepEqual([reads, price], [0, 900]);`,
    );
    expect(await breakAndRead(files, edit('price.js', '- percent', '+ percent'))).toBeUndefined();
  });

  test('mocha masks a secret, and does not pair a result with a call that threw', async () => {
    const files = inPackage(
      'mocha',
      "exports.header = function (parts) { for (const part of parts) if (!part) throw new Error('empty'); return 'Bearer ' + parts[0]; };",
      `try { lib.header(['']); } catch {}
      lib.header(['a']);
      assert.ok(lib.header([process.env.SHOP_TOKEN, 'b']).startsWith('Bearer'));`,
    );
    expect(await breakAndRead(files, edit('price.js', 'Bearer', 'Basic'))).toBe(
      'header(["[SHOP_TOKEN]", "b"]) returned "Basic [SHOP_TOKEN]", was "Bearer [SHOP_TOKEN]"',
    );
  });

  test('node --test passes over a random result, and over calls that wait side by side', async () => {
    const files = inPackage(
      'node --test',
      'async function scale(n, ms) { await new Promise((go) => setTimeout(go, ms)); return (n || Math.random()) * 2; }\nmodule.exports = { scale };',
      `await lib.scale(0, 0);
      await Promise.all([lib.scale(1, 20), lib.scale(2, 0)]);
      assert.equal(await lib.scale(4, 0), 8);`,
    );
    expect(await breakAndRead(files, edit('price.js', '* 2', '* 3'))).toBe('scale(4, 0) returned 12, was 8');
  });
});

describe('in Python', () => {
  const inPytest = (source, body) => ({
    'pytest.ini': '[pytest]\npythonpath = .\n',
    'price.py': source,
    'test_price.py': `import asyncio, sys\nimport price\n\ndef test_price():\n    ${body.join('\n    ')}\n`,
  });

  test('pytest shows an async method, and runs no __repr__ to read it', async () => {
    const source = `import asyncio
reads = []
class Cart:
    def __repr__(self):
        reads.append(1)
    async def total(self, other, prices, *, off):
        first = prices.pop(0)
        await asyncio.sleep(0)
        return {"sum": first - off}
`;
    const files = inPytest(source, [
      'total = asyncio.run(price.Cart().total(price.Cart(), [1000, None], off=10))',
      'assert (price.reads, total) == ([], {"sum": 990})',
    ]);
    expect(await breakAndRead(files, edit('price.py', '- off', '+ off'))).toBe(
      'Cart.total(<Cart>, [1000, None], off=10) returned {"sum": 1010}, was {"sum": 990}',
    );
  });

  test('unittest does not take an exception for a result', async () => {
    const files = {
      'keepgreen.json': '{ "testCommand": "python3 -m unittest" }',
      'price.py': 'def share(n):\n    return 12 // n\n',
      'test_price.py': `import contextlib, unittest, price
class Price(unittest.TestCase):
    def test_share(self):
        with contextlib.suppress(ZeroDivisionError):
            price.share(1)
        self.assertEqual(price.share(4), 3)
`,
    };
    expect(await breakAndRead(files, edit('price.py', '// n', '// (n - 1)'))).toBe('share(4) returned 4, was 3');
  });

  test('a test that does not bear being observed is judged without', async () => {
    const files = inPytest('def double(n):\n    return n * 2\n', [
      'assert sys.gettrace() is None',
      'assert price.double(4) == 8',
    ]);
    expect(await breakAndRead(files, edit('price.py', '* 2', '* 3'))).toBeUndefined();
  });
});
