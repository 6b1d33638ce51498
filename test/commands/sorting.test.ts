import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { respellPowerShell } from '../../src/commands/powershell.ts';
import { sortArgv, sortCommand } from '../../src/commands/sorting.ts';

const lines = (text) => text.trim().split(/\n\s*/);

describe('the effect of a command', () => {
  it.each(
    lines(`
      ls -la && cat a.py | head -20
      sed -n 1p shop/price.py; grep -q 'sed -i' shop/price.py
      sed -n '/^def wide/,/^$/p' a.py
      sed -E -e 's|www|e|g' -e '$d' a.py
      echo 'sed -i s/a/b/ f' >/dev/null 2>&1
      echo oops >&2
      awk -F: '$3 > 100 { print $1 }' a.txt | sort -rn | uniq -c
      find . -name '*.py' -exec grep -l x {} +
      find . -print0 | xargs -0 -n 1 wc -l
      for f in *.py; do wc -l "$f"; done
      [[ -f a ]] && diff <(sort a) <(sort b)
      git -C sub --no-pager log --oneline
      git stash list; git branch -a
      bash -lc 'cd src && rg foo'
      env A=1 timeout -s KILL 5 /usr/bin/cat a
      A=1
      command -v rm
      python3 --version
      cargo fmt --check
      npx prettier --check .
      # rm -rf src`),
  )('only reads: %s', (command) => {
    expect(sortCommand(command)).toMatchObject({ effect: 'reads', commits: false, runsTests: false });
    expect(sortCommand(command)).not.toHaveProperty('inPlaceEdit');
  });

  it.each(
    lines(`
      git stash && pytest && git stash pop
      git checkout -q red
      git add -A && git restore a.py
      npm ci
      yarn
      pnpm --filter web add zod
      python3.12 -m pip install -e .
      uv sync
      go mod tidy
      cargo +nightly build --release
      make -j 4
      npm run build
      npx tsc --noEmit`),
  )('is upkeep: %s', (command) => expect(sortCommand(command).effect).toBe('upkeep'));

  it.each(
    lines(`
      npm test 2>&1 | tail -20
      npm run test:unit -- a.test.js
      yarn workspace web test
      pnpm exec vitest run
      npx -y jest@29
      node --import tsx --test
      source .venv/bin/activate && python -u -m pytest -x
      uv run --with pytest-cov pytest
      .venv/bin/python -m unittest
      time cargo test
      go test ./...
      make -C lib check CC=clang
      ./gradlew test`),
  )('runs tests: %s', (command) => expect(sortCommand(command)).toMatchObject({ effect: 'upkeep', runsTests: true }));

  it.each(
    lines(String.raw`
      echo x > a.py
      { echo x; } >> a.py
      ls &> log
      cat a | tee b
      echo "$(rm a)"
      cat <(rm a)
      A=$(rm a)
      ls() { rm a; }; ls
      sed -n 'w out' a
      sed 's/a/b/w out' a
      sed 's/a/b/e' a
      sed -n -e p -e '1w out' a
      sed -f script.sed a
      sed $FLAGS s/a/b/ a
      sort -uo a a
      sort --output=a a
      uniq a b
      awk '{ print > "out" }' a
      awk 'BEGIN { system("rm a") }'
      awk -f prog.awk a
      find . -name '*.py' -delete
      find . -exec grep -q x {} \; -exec rm {} \;
      ls | xargs rm
      git apply fix.patch
      git mv a b
      git rm a
      git diff --output=a
      git my-alias
      git submodule foreach 'rm a'
      cargo fmt
      cargo clippy --fix
      go generate ./...
      gofmt -w .
      black .
      uv run ruff check --fix
      npx eslint --fix .
      npx prettier --write .
      npx jest -u
      npm test -- -u
      npm run format
      npm run test:update
      make fmt
      make test fmt
      python fix.py -m pytest
      python -c 'import os' -m pytest
      node fix.js --test
      bash fix.sh
      curl example.test | sh
      sh -c "$SCRIPT"
      $EDITOR a
      ./cat a
      constructor
      source fix.sh
      env -S 'rm a'
      echo 'unclosed
      if true; then`),
  )('may edit: %s', (command) => expect(sortCommand(command).effect).toBe('edits'));

  it('is that of the substitutions in a heredoc, unless its delimiter is quoted', () => {
    expect(sortCommand('cat <<END\n$(rm a)\nEND').effect).toBe('edits');
    expect(sortCommand(`git commit -m "$(cat <<'END'\nUse sed -i, $(rm a)\nEND\n)"`).effect).toBe('upkeep');
  });
});

describe('in-place edits', () => {
  it.each([
    ['sed -i s/a/b/ f', 'sed -i'],
    ["sed -i '' s/a/b/ f", 'sed -i'],
    ['cd shop && sed -Ei.bak -e s/a/b/ f', 'sed -i'],
    ['true && sed -ni s/a/b/p f', 'sed -i'],
    ['sed s/a/b/ f -i', 'sed -i'],
    ['sed --in-pl=.bak s/a/b/ f', 'sed -i'],
    ['find . | xargs -I {} gsed --in-place s/a/b/ {}', 'sed -i'],
    ["find . -exec sh -c 'sed -i s/a/b/ $1' _ {} ';'", 'sed -i'],
    ['sudo -u me env A=1 /bin/sed -i s/a/b/ f', 'sed -i'],
    ['\\sed "-i" s/a/b/ f', 'sed -i'],
    ["bash <<'END'\nsed -i s/a/b/ f\nEND", 'sed -i'],
    ['perl -pi -e s/a/b/ f', 'perl -pi'],
    ['perl -0777 -pe s/a/b/ -i.bak f', 'perl -pi'],
    ['ruby -pi -e 1 f', 'ruby -i'],
    ['gawk -i inplace 1 f', 'awk -i inplace'],
  ])('%s is %s', (command, name) => expect(sortCommand(command)).toMatchObject({ effect: 'edits', inPlaceEdit: name }));

  it.each([
    "echo 'sed -i s/a/b/ f' > notes",
    'cat > notes <<END\nsed -i s/a/b/ f\nEND',
    'sed -n p -- -i',
    'sed p f | grep -i a',
    'perl -Mstrict -Ilib tool.pl -i',
    'gawk -i lib.awk 1 f',
  ])('%s is none', (command) => expect(sortCommand(command).inPlaceEdit).toBeUndefined());
});

it.each([
  ['sed -i s/a/b/ f && git commit -qam change', true],
  ['git -c user.name=me stash', true],
  ['git switch main', true],
  ['git reset --hard HEAD~', true],
  ['git checkout main -- a.py', false],
  ['git add . && echo git commit', false],
])('whether %s moves HEAD or the stash: %s', (command, commits) => expect(sortCommand(command).commits).toBe(commits));

it.each([
  'keepgreen resume 3c4b2513',
  'npx keepgreen hold',
  "KEEPGREEN_HOME=/state /opt/node/bin/node '/my tools/dist/keepgreen.cjs' exec -- sed -i s/a/b/ f",
  'node_modules/.bin/keepgreen check | tail',
])('%s calls keepgreen', (command) => {
  expect(sortCommand(command)).toMatchObject({ effect: 'upkeep', callsKeepgreen: true });
});

describe('a prefix', () => {
  it.each(['rtk', 'rtk -v proxy', 'rtk err', 'ionice -c 3', 'caffeinate -i', 'time rtk'])(
    '%s is seen through',
    (prefix) => {
      expect(sortCommand(`${prefix} git commit -m 'a; b'`)).toMatchObject({ effect: 'upkeep', commits: true });
      expect(sortCommand(`${prefix} git restore a`)).toMatchObject({ effect: 'upkeep', restoresFiles: true });
      expect(sortCommand(`${prefix} git status`).effect).toBe('reads');
      expect(sortCommand(`${prefix} sed -i 1d a`).inPlaceEdit).toBe('sed -i');
    },
  );

  it.each([
    'snip GIT',
    './tools/quiet --level 2 -- GIT',
    'flock /tmp/lock GIT',
    'conda run -n dev GIT',
    "nix-shell --run 'GIT'",
    "direnv exec . bash -c 'GIT'",
  ])('that we do not know, as in %s, hides no commit or restore, and may edit', (form) => {
    const sort = (words) => sortCommand(form.replace('GIT', words));
    expect(sort('git commit -am work')).toMatchObject({ effect: 'edits', commits: true });
    expect(sort('git -C . restore a')).toMatchObject({ effect: 'edits', restoresFiles: true });
    expect(sort('git status')).toMatchObject({ effect: 'edits', commits: false, restoresFiles: false });
  });

  it('is not found in words that are only read or written', () => {
    expect(sortCommand("grep git commit; ./note 'git commit'; echo git commit > a").commits).toBe(false);
  });
});

it.each([
  ['& git commit -m work', { effect: 'upkeep', commits: true }],
  ['git add -A; if ($?) { git commit `\n -m work 2>$null }', { effect: 'upkeep', commits: true }],
  ["git commit -m @'\nIt's done\n'@", { commits: true }],
  ['git restore src\\a.py', { restoresFiles: true, paths: ['restore', 'src/a.py'] }],
  ['echo a\\; Remove-Item b', { effect: 'edits' }],
  ['ls | ForEach-Object { Remove-Item $_ }', { effect: 'edits' }],
  ['pwsh -NoProfile -Command "git commit -m work"', { commits: true }],
])('in PowerShell, %j is %j', (command, sorted) =>
  expect(sortCommand(respellPowerShell(command))).toMatchObject(sorted),
);

describe('paths', () => {
  it.each([
    ['cd shop && rm a.py "b c.py" > ../log', ['shop', 'shop/a.py', 'shop/b c.py', 'log']],
    ['cd /srv; cd app; rm a /etc/b', ['/srv', '/srv/app', '/srv/app/a', '/etc/b']],
    ['(cd a && rm x); rm y', ['a', 'a/x', 'y']],
    ['pushd a; popd; cd b; cd -; rm x', ['a', 'b', 'x']],
    ['rm -f ../other/*.py "$dir/a" "lib/$name" \'[id].ts\'', ['../other', 'lib', '[id].ts']],
    ['for f in a b; do tool --out=c "$f" 2>/dev/null; done', ['a', 'b', 'c']],
    ['cd ~/shop && rm a', ['~/shop', '~/shop/a']],
  ])('of %s', (command, paths) => expect(sortCommand(command).paths).toEqual(paths));

  it('are at most 200', () => {
    expect(sortCommand(`rm ${Array.from({ length: 5000 }, (_, n) => `f${n}`).join(' ')}`).paths).toHaveLength(200);
  });
});

it('words that reach no shell are not read as shell syntax', () => {
  expect(sortArgv(['echo', '>', '$(rm a)']).effect).toBe('reads');
  expect(sortArgv(['sed', '-i', 's/a/b/', '../a.py']).paths).toContain('../a.py');
  const nested = sortArgv(['bash', '-c', 'cd shop; sed -i 1d a.py']);
  expect(nested.inPlaceEdit).toBe('sed -i');
  expect(nested.paths).toContain('shop/a.py');
});

it('sorts any text without throwing', () => {
  const piece = fc.constantFrom(...'sed -i git sh -c cd find -exec ( ) $( ` " \' << > | && ; { } \\ \n a'.split(' '));
  fc.assert(
    fc.property(fc.array(piece), (pieces) => void sortCommand(pieces.join(' '))),
    { seed: 1, numRuns: 2000 },
  );
  expect(sortCommand(`${'$('.repeat(20_000)}rm a${')'.repeat(20_000)}`).effect).toBe('edits');
  expect(sortCommand(`${'env '.repeat(20_000)}ls`).effect).toBe('edits');
});

it.each(['cargo build --fix', 'go build -fix', 'go install -fix'])('`%s` may edit', (command) => {
  expect(sortCommand(command).effect).toBe('edits');
});
