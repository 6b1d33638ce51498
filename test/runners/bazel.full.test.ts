// The real Bazel, offline: the rule sets that it would download are empty folders, which its built-in rules do without.

import * as fs from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { projectOf } from '../../src/runners/bazel/project.ts';
import { edit, gatedProject, namesOf } from '../support/gated.ts';
import { userEnv } from '../support/project.ts';

const RULE_SETS = ['bazel_skylib', 'rules_cc', 'rules_java', 'rules_python'];
const FILES = {
  'keepgreen.json': '{ "timeoutSeconds": 200, "excludeTests": ["live/*_test.sh"] }',
  '.bazelignore': 'empty\n',
  'empty/WORKSPACE': '',
  'empty/toolchains/BUILD': '',
  WORKSPACE: RULE_SETS.map((name) => `local_repository(name = "${name}", path = "empty")\n`).join(''),
  'rules.bzl': `def _test(ctx):
    ctx.actions.symlink(output = ctx.outputs.executable, target_file = ctx.file.src)
    return DefaultInfo(runfiles = ctx.runfiles(ctx.files.data))
script_test = rule(_test, test = True, attrs = {"src": attr.label(allow_single_file = True), "data": attr.label_list(allow_files = True)})
def _checked(ctx):
    out = ctx.actions.declare_file(ctx.attr.name + ".sh")
    ctx.actions.run_shell(inputs = [ctx.file.src], outputs = [out], command = "bash -n $1 && cp $1 $2", arguments = [ctx.file.src.path, out.path])
    return DefaultInfo(files = depset([out]))
checked = rule(_checked, attrs = {"src": attr.label(allow_single_file = True)})\n`,
  BUILD: '',
  'cart/BUILD': `load("//:rules.bzl", "checked", "script_test")
checked(name = "built", src = "total.sh")
script_test(name = "total_test", src = "total_test.sh", data = [":built"] + select({":never": ["unused.sh"], "//conditions:default": []}))
config_setting(name = "never", values = {"define": "never=1"})
script_test(name = "by_hand", src = "never_test.sh", data = [":built"], tags = ["manual"])\n`,
  'cart/total.sh': 'total() { echo $(($1 * $2)); }\n',
  'cart/unused.sh': 'unused=1\n',
  'cart/total_test.sh': `#!/bin/sh\n. cart/built.sh\n[ "$(total 2 3)" = 6 ] || { echo "cart/total_test.sh:3: expected 6, got $(total 2 3)"; exit 1; }\n`,
  'cart/never_test.sh': '#!/bin/sh\nexit 1\n',
  'mail/BUILD': 'load("//:rules.bzl", "script_test")\nscript_test(name = "old_test", src = "old_test.sh")\n',
  'mail/old_test.sh': '#!/bin/sh\necho "error: no server"; exit 1\n',
  'live/BUILD': 'load("//:rules.bzl", "script_test")\nscript_test(name = "pay_test", src = "pay_test.sh")\n',
  'live/pay_test.sh': '#!/bin/sh\nexit 1\n',
};

test('targets are selected by the graph, and judged one by one', async () => {
  const PATH = [userEnv.PATH, resolve('.tools/bazel/bin')].join(delimiter);
  const project = gatedProject(FILES, { git: true, env: { PATH, JAVA_HOME: resolve('.tools/bazel/lib/jvm') } });
  const { gate, read, shell, write } = project;
  write(
    '.bazelrc',
    `startup --output_base=${project.outside('outputs')} --host_jvm_args=-XX:TieredStopAtLevel=1
     common --noenable_bzlmod --experimental_repository_disable_download --repo_env=BAZEL_DO_NOT_DETECT_CPP_TOOLCHAIN=1
     # Its sandbox hides /tmp, where Bazel itself may be installed.
     build --spawn_strategy=local\n`,
  );
  shell('chmod +x */*_test.sh && git add -A && git commit -qm second');
  onTestFinished(() => void shell('bazel clean --expunge'));

  expect(namesOf((await gate.check()).tests.alreadyFailing)).toBe('//mail:old_test');

  // `verify` tries the base in a copy.
  project.replace('cart/total.sh', '*', '-');
  const verified = await project.cli(['verify', '--base', 'HEAD', '--json']);
  const { failures, unproven } = JSON.parse(verified.stdout);
  expect([failures, unproven].map(namesOf)).toEqual(['//cart:total_test', '']);
  shell('git restore .');

  expect((await gate.apply(edit('cart/total.sh', '$1 * $2', '$2 * $1'))).text).toMatch(/^OK: tests pass \(1 related/);
  expect((await gate.apply(edit('cart/total.sh', '*', '+'))).text).toMatch(
    /^REVERTED.*\nFAIL cart\/total_test.sh:3 .*total_test: .*expected 6, got 5/,
  );
  expect((await gate.apply(edit('cart/total.sh', '$1)); }', '$1)); ) }'))).text).toMatch(
    /^REVERTED[\s\S]*syntax error/,
  );
  expect((await gate.apply(edit('cart/BUILD', 'checked(name', 'chucked(name'))).text).toMatch(
    /^REVERTED[\s\S]*chucked/,
  );
  expect((await gate.apply(edit('cart/unused.sh', '1', '2'))).text).toMatch(/^UNVERIFIED: no test/);
  expect((await gate.apply(edit('cart/total_test.sh', '= 6', '= 7'))).outcome).toBe('kept');
  expect((await gate.stop()).forAgent).toMatch(/^NOT DONE(?!.*old_test)[\s\S]*total_test/);
  expect(read('cart/total.sh')).toContain('$2 * $1');
  expect(fs.readdirSync(project.root).filter((name) => name.startsWith('bazel-'))).toEqual([]);
});

test.each([
  ['bazel test cart:total_test --test_output errors', ['--test_output', 'errors'], ['cart:total_test']],
  ['bazel test --platforms //p:linux --define a=b:c ...', ['--platforms', '//p:linux', '--define', 'a=b:c'], ['...']],
  ['bazel --batch test -- //... -//e2e/...', [], ['//...', '-//e2e/...']],
])('`%s` is split into options and targets', (command, options, patterns) => {
  expect(projectOf('/', {}, { env: {}, argv: command.split(' ') })).toMatchObject({ options, patterns });
});
