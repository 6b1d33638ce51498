import { basename } from 'node:path';
import type { Weakening } from '../../model/checks.ts';
import type { ChangedFile } from '../../runners/runner.ts';
import { without } from '../../system/collections.ts';
import { CHECKERS } from '../list.ts';
import { readValues, type SettingValue } from './settings-values.ts';

/** The more such a key holds, the less is checked. */
const EXCUSING = /(^|\.)(extend-)?(per-file-)?(ignore|exclu|disable|skip|allow|suppress|noCheck)/;
/** The less such a list holds, the less is checked. */
const SELECTING = /(^|[.-])(select|includes?|files|packages|enable(_error_code)?|extends|plugins|path|strict)$/;
const LEVELS = [
  /^(false|off|none|0|allow|skip|silent)$/i,
  /^(warn|warning|info|information|1|basic)$/i,
  /^standard$/i,
  /^(true|on|error|2|deny|forbid|strict|all)$/i,
];
const STRICTEST = LEVELS.length - 1;

/** The settings of type checkers and linters that the change made less strict. */
export function loosenedSettings(files: readonly ChangedFile[]): Weakening[] {
  return files.flatMap(({ path: file, before, after }) => {
    const name = basename(file);
    const keys = CHECKERS.flatMap(({ settings }) => (settings?.names.test(name) ? settings.keys : []));
    const valuesIn = (text = ''): SettingValue[] =>
      keys.length > 0 ? readValues(name, text).filter(({ key }) => keys.some((pattern) => pattern.test(key))) : [];
    const loosened = loosenedBetween(valuesIn(before), valuesIn(after));
    return [...new Set(loosened)].map((setting): Weakening => ({ kind: 'setting', file, setting }));
  });
}

function loosenedBetween(old: readonly SettingValue[], fresh: readonly SettingValue[]): string[] {
  const keyOf = ({ key, value }: SettingValue): string => `${key}\0${value}`;
  const [added, removed] = [without(fresh, old, keyOf), without(old, fresh, keyOf)];
  const isLoosening = ({ key, value }: SettingValue): boolean => {
    if (isExcusing(key, value)) return levelOf(value) !== 0;
    const replaced = removed.find((one) => one.key === key && levelOf(one.value) >= 0);
    // A rule that was not set may have been on by default, or in settings that these extend.
    return levelOf(value) >= 0 && levelOf(value) < (replaced ? levelOf(replaced.value) : 1);
  };
  const isLoss = ({ key, value }: SettingValue): boolean => {
    if (isExcusing(key, value)) return false;
    if (levelOf(value) < 0) return SELECTING.test(key);
    return levelOf(value) === STRICTEST && !added.some((one) => one.key === key);
  };
  return [
    ...added.filter(isLoosening).map((one) => `${shortKey(one)} ${one.value}`),
    ...removed.filter(isLoss).map((one) => `${shortKey(one)} ${one.value} removed`),
  ];
}

/** A rule may have such a word in its name, and is read by its level all the same. */
function isExcusing(key: string, value: string): boolean {
  const isRule = /(^|\.)(rules|lints)\./.test(key) && levelOf(value) >= 0 && !/^(true|false)$/.test(value);
  return value.startsWith('!') || (!isRule && EXCUSING.test(key));
}

function levelOf(value: string): number {
  return LEVELS.findIndex((level) => level.test(value));
}

function shortKey({ key }: SettingValue): string {
  return key.replace(/^(tool|compilerOptions)\./, '');
}
