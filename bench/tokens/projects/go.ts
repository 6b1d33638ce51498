import { type Check, checksByTopic, type Project } from '../project.ts';

const SOURCE = `package shop

import "fmt"

const UNIT = 100

func total(cents int) int {
	return cents - cents*10/UNIT
}

func weigh(grams int) int {
	if grams > 5000 {
		panic("parcel too heavy")
	}
	return grams
}

func band(grams int) int    { return weigh(grams) / (10 * UNIT) }
func postage(grams int) int { return band(grams) * 2 * UNIT }
func quote(grams int) int   { return postage(grams) + UNIT }

func catalogue() (items []string) {
	for n := 0; n < 200; n++ {
		state := "in stock"
		if n == 999 {
			state = "sold out"
		}
		items = append(items, fmt.Sprint("item ", n, " ", state))
	}
	return items
}

func half(cents int) int { return cents / 2 }
`;

const write = ({ name, call, expected }: Check): string => `
func Test_${name}(t *testing.T) {
	if got, want := ${call}, (${expected}); !reflect.DeepEqual(got, want) { t.Errorf("got %v, want %v", got, want) }
}
`;

const tests = checksByTopic((items) => `[]string{${items}}`).map(([topic, checks]) => [
  `${topic}_test.go`,
  `package shop\n\nimport (\n\t"reflect"\n\t"testing"\n)\n${checks.map(write).join('')}`,
]);

export const GO: Project = {
  runner: 'go',
  command: 'go test ./...',
  source: 'shop.go',
  files: { 'go.mod': 'module example.com/shop\n\ngo 1.21\n', 'shop.go': SOURCE, ...Object.fromEntries(tests) },
  malformed: { oldText: 'const UNIT', newText: 'const EURO', line: 'cents - cents', error: 'UNIT' },
};
