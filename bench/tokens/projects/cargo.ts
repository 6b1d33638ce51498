import { checksByTopic, type Project } from '../project.ts';

const SOURCE = `const UNIT: i32 = 100;

pub fn total(cents: i32) -> i32 {
    cents - cents * 10 / UNIT
}

fn weigh(grams: i32) -> i32 {
    if grams > 5000 {
        panic!("parcel too heavy");
    }
    grams
}

fn band(grams: i32) -> i32 {
    weigh(grams) / (10 * UNIT)
}

fn postage(grams: i32) -> i32 {
    band(grams) * 2 * UNIT
}

pub fn quote(grams: i32) -> i32 {
    postage(grams) + UNIT
}

pub fn catalogue() -> Vec<String> {
    (0..200).map(|n| format!("item {n} {}", if n == 999 { "sold out" } else { "in stock" })).collect()
}

pub fn half(cents: i32) -> i32 {
    cents / 2
}
`;

const tests = checksByTopic((items) => `[${items}]`).map(([topic, checks]) => [
  `tests/${topic}.rs`,
  checks
    .map(({ name, call, expected }) => `#[test]\nfn ${name}() {\n    assert_eq!(shop::${call}, ${expected});\n}\n`)
    .join('\n'),
]);

export const CARGO: Project = {
  runner: 'cargo',
  command: 'cargo test',
  source: 'src/lib.rs',
  files: {
    'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    'src/lib.rs': SOURCE,
    ...Object.fromEntries(tests),
  },
  malformed: { oldText: 'const UNIT', newText: 'const EURO', line: 'cents - cents', error: 'UNIT' },
};
