import { type Check, checksByTopic, type Project, STOCK } from '../project.ts';

const SOURCE = `#include <assert.h>
#include <stdio.h>

enum { UNIT = 100 };

int total(int cents) { return cents - cents * 10 / UNIT; }

static int weigh(int grams) {
  if (grams > 5000)
    assert(!"parcel too heavy");
  return grams;
}

static int band(int grams) { return weigh(grams) / (10 * UNIT); }
static int postage(int grams) { return band(grams) * 2 * UNIT; }
int quote(int grams) { return postage(grams) + UNIT; }

const char *catalogue(void) {
  static char text[8000];
  char *end = text;
  for (int n = 0; n < 200; n++) end += sprintf(end, "item %d %s; ", n, n == 999 ? "sold out" : "in stock");
  return text;
}

int half(int cents) { return cents / 2; }
`;

const HEADER = `#include <stdio.h>
#include <string.h>
int total(int), quote(int), half(int);
const char *catalogue(void);
static int failed;
#define CHECK(name, same, format, got, want) if (!(same)) { failed = 1; \\
  printf("%s:%d: FAIL " name ": expected " format ", got " format "\\n", __FILE__, __LINE__, want, got); }
#define NUMBER(name, got, want) CHECK(name, got == want, "%d", got, want)
#define TEXT(name, got, want) CHECK(name, !strcmp(got, want), "%s", got, want)
`;

const write = ({ name, call, expected }: Check): string =>
  `  ${expected.startsWith('"') ? 'TEXT' : 'NUMBER'}("${name}", ${call}, ${expected})\n`;

const checks = checksByTopic(() => `"${STOCK.join('; ')}; "`).flatMap(([, checks]) => checks);

/** C with a home-made test program: free text, which is also what a custom `testCommand` gives. */
export const MAKE: Project = {
  runner: 'make',
  command: 'make test',
  source: 'shop.c',
  files: {
    Makefile: 'test:\n\tmkdir -p out\n\tcc -o out/test shop.c test.c\n\tout/test\n',
    'shop.c': SOURCE,
    'test.c': `${HEADER}\nint main(void) {\n${checks.map(write).join('')}  return failed;\n}\n`,
  },
  malformed: { oldText: '{ UNIT', newText: '{ EURO', line: 'cents - cents', error: 'UNIT' },
};
