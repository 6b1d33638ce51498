// Two agents and a person take random steps on a small project. The bare suite says what the gate should have done.
// For a longer search: MODEL_SEEDS=100-400 npx vitest run test/gate/model

import { spawnSync } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, onTestFailed, test } from 'vitest';
import { gatedProject } from '../support/gated.ts';

const [FIRST, LAST] = (process.env.MODEL_SEEDS ?? '1-4').split('-').map(Number);
const STEPS = 14;
const AGENTS = ['one', 'two'];
/** The file of each function. Only a slow test with an unlike name enters `far`, so the agent does not wait for it. */
const FUNCTIONS = { near: 'price.py', far: 'price.py', tax: 'tax.py' };
const body = (name) => `def ${name}():\n    value = 1  # ${name} start\n    return value\n\n\n`;
const FILES = {
  'keepgreen.json': '{ "mode": "steps", "waitSeconds": 0 }',
  '.gitignore': '__pycache__\n.pytest_cache\n',
  'pytest.ini': '[pytest]\npythonpath = .\n',
  'price.py': `${body('near')}${body('far')}def unit():\n    return 1\n`,
  'tax.py': body('tax'),
  'cart.py': 'import price\n\n\ndef total():\n    return price.unit()\n',
  'test_price.py':
    'import price\ndef test_near(): assert price.near() == 1, "wrong near"\ndef test_loads(): assert price.far()\n',
  'test_tax.py': 'import tax\ndef test_tax(): assert tax.tax() == 1, "wrong tax"\n',
  'test_cart.py': 'import cart\ndef test_total(): assert cart.total() == 1\n',
  'test_zone.py':
    'import time, price\ndef test_far():\n    time.sleep(0.06)\n    assert price.far() == 1, "wrong far"\n',
};

function randomOf(seed) {
  let state = Math.imul(seed, 0x9e3779b1) >>> 0;
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

class World {
  story = [];
  serial = 0;
  /** By function: the agent that has made it wrong since its last stop. */
  debts = new Map();

  constructor(seed) {
    this.random = randomOf(seed);
    this.project = gatedProject(FILES, { git: true, env: { KEEPGREEN_DAEMON: `${seed % 2}` } });
    this.project.shell('git branch other');
  }

  pick = (list) => list[this.random(list.length)];
  lineOf = (name) => new RegExp(`    value = .*# ${name} .*`).exec(this.project.read(FUNCTIONS[name]))[0];
  isRight = (name) => this.lineOf(name).includes('= 1 ');

  failing() {
    const { root: cwd, env } = this.project;
    const { stdout } = spawnSync('python3', ['-B', '-m', 'pytest', '-q', '-rf', '-p', 'no:cacheprovider'], {
      cwd,
      env,
    });
    return [...stdout.toString().matchAll(/^FAILED \S+::(\w+)/gm)].map(([, name]) => name);
  }

  nextLine() {
    const name = this.pick(Object.keys(FUNCTIONS));
    const value = this.random(5) < 2 ? 2 + this.random(3) : 1;
    const newText = `    value = ${value}  # ${name} mark${++this.serial}.`;
    return { name, change: { path: FUNCTIONS[name], oldText: this.lineOf(name), newText } };
  }

  /** One agent goes through Claude Code's hooks, and the other through `apply`. */
  async send(agent, change) {
    const { cli, hook, path, replace } = this.project;
    if (agent === 'two') return (await cli(['apply', '--session', agent], { input: JSON.stringify(change) })).stdout;
    const call = {
      session_id: agent,
      tool_name: 'Write',
      tool_use_id: '1',
      tool_input: { file_path: path(change.path) },
    };
    await hook('PreToolUse', call);
    replace(change.path, change.oldText, change.newText);
    await hook('PostToolUse', call);
    return (await hook('PostToolBatch', call)).hookSpecificOutput?.additionalContext ?? '';
  }

  async isRetrievable(text) {
    const { cli, read } = this.project;
    if (['price.py', 'tax.py', 'cart.py'].some((file) => read(file).includes(text))) return true;
    const { changes } = JSON.parse((await cli(['log', '--json'])).stdout);
    for (const { id } of changes.filter(({ place }) => place === 'shelf'))
      if ((await cli(['show', id, '--all'])).stdout.includes(text)) return true;
    return false;
  }

  /** `act` tries to make `change`, and gives the answer. */
  async judged(agent, { name, change }, act, { mayBeUnwritten = false } = {}) {
    const { read, write, replace } = this.project;
    const others = Object.keys(FUNCTIONS)
      .filter((other) => other !== name)
      .map(this.lineOf);
    const [before, wasRight] = [read(change.path), name && this.isRight(name)];
    const answer = await act();
    this.story.push(`${agent}: ${change.newText.trim()} -> ${answer}`);

    if (/^REVERTED/m.test(answer)) {
      expect(read(change.path), 'a revert puts every byte back').toBe(before);
      const old = this.failing();
      replace(change.path, change.oldText, change.newText);
      const broken = this.failing().filter((test) => !old.includes(test));
      write(change.path, before);
      expect(broken, 'a step that is reverted broke a test').not.toEqual([]);
    }
    for (const line of [...others, ...(mayBeUnwritten ? [] : [change.newText])])
      expect(await this.isRetrievable(line.trim()), `${line} is on disk or on the shelf`).toBe(true);
    if (mayBeUnwritten) expect([change.oldText, change.newText]).toContain(this.lineOf(name));

    for (const [owed] of this.debts) if (this.isRight(owed)) this.debts.delete(owed);
    if (name && !this.isRight(name) && read(change.path) !== before) {
      if (wasRight && !this.wasWrong(agent, name)) this.debts.set(name, agent);
      else if (this.debts.get(name) !== agent) this.debts.delete(name);
    }
    if (name && !wasRight) this.foundWrong.add(`${agent} ${name}`);
  }

  /** An agent that mends what it found wrong, and breaks it again, has not made it red. */
  foundWrong = new Set();
  wasWrong = (agent, name) => this.foundWrong.has(`${agent} ${name}`);

  edit(agent) {
    const next = this.nextLine();
    return this.judged(agent, next, () => this.send(agent, next.change));
  }

  /** Begins a rename, which opens a hold, or finishes it. */
  rename(agent) {
    const { read } = this.project;
    const [declared, used] = [/def (unit\d*)/.exec(read('price.py'))[1], /price\.(\w+)/.exec(read('cart.py'))[1]];
    const change =
      declared === used
        ? { path: 'price.py', oldText: `def ${declared}(`, newText: `def unit${++this.serial}(` }
        : { path: 'cart.py', oldText: `price.${used}(`, newText: `price.${declared}(` };
    return this.judged(agent, { change }, () => this.send(agent, change));
  }

  kill(agent) {
    const { cli } = this.project;
    const next = this.nextLine();
    const timeout = 200 + this.random(1800);
    const act = async () => {
      const options = {
        input: JSON.stringify(next.change),
        env: { KEEPGREEN_DAEMON: '0' },
        timeout,
        killSignal: 'SIGKILL',
      };
      await cli(['apply', '--session', agent], options);
      await cli(['status']);
      return `killed after ${timeout} ms`;
    };
    return this.judged(agent, next, act, { mayBeUnwritten: true });
  }

  async stop(agent) {
    const failing = this.failing();
    const owed = [...this.debts].filter(([, debtor]) => debtor === agent).map(([name]) => `test_${name}`);
    const stop = (again) => this.project.hook('Stop', { session_id: agent, stop_hook_active: again });
    const first = await stop(false);
    const told = JSON.stringify([first, first.decision === 'block' && (await stop(true))]);
    this.story.push(`${agent} stops -> ${told}`);
    expect(failing).toEqual(expect.arrayContaining(owed));
    for (const name of owed) expect(told, 'the stop names what the agent made red').toContain(name);
    if (failing.length === 0) expect(first.decision, 'a green suite sends nobody back').toBeUndefined();
    for (const name of Object.keys(FUNCTIONS)) {
      if (this.debts.get(name) === agent) this.debts.delete(name);
      this.foundWrong.delete(`${agent} ${name}`);
    }
  }

  byHand() {
    const { name, change } = this.nextLine();
    if (!this.isRight(name)) for (const agent of AGENTS) this.foundWrong.add(`${agent} ${name}`);
    this.project.replace(change.path, change.oldText, change.newText);
    this.debts.delete(name);
    this.story.push(`person: ${change.newText.trim()}`);
  }

  commit() {
    this.project.shell('git commit -qa --allow-empty -m work');
    this.story.push('person commits');
  }

  switchBranch() {
    this.commit();
    const isOnMain = this.project.shell('git branch --show-current').trim() === 'main';
    this.project.shell(`git switch -q ${isOnMain ? 'other' : 'main'}`);
    this.debts.clear();
    for (const agent of AGENTS)
      for (const name of Object.keys(FUNCTIONS)) if (!this.isRight(name)) this.foundWrong.add(`${agent} ${name}`);
    this.story.push('person switches branches');
  }

  async think() {
    await delay(this.random(2500));
  }
}

const ACTIONS = Object.entries({
  edit: 9,
  stop: 3,
  rename: 2,
  think: 2,
  kill: 1,
  byHand: 1,
  commit: 1,
  switchBranch: 1,
}).flatMap(([action, weight]) => Array(weight).fill(action));

test.each(Array.from({ length: LAST - FIRST + 1 }, (_, index) => FIRST + index))(
  'no stop is silent on a regression, no harmless step is reverted, and no byte is lost: seed %i',
  async (seed) => {
    const world = new World(seed);
    onTestFailed(() => console.log(world.story.join('\n')));
    if (world.random(3) > 0) await world.project.cli(['check']);
    for (let step = 0; step < STEPS; step++) await world[world.pick(ACTIONS)](world.pick(AGENTS));
    for (const agent of AGENTS) await world.stop(agent);
  },
);
