// Reads a tool's settings, in whatever format, as one flat list.

import { parse as parseJson } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { parse as parseYaml } from 'yaml';
import { iniSection } from '../../runners/python/manifest.ts';
import { attempt } from '../../system/errors.ts';

/** Each item of a list is one of these, under the list's key. */
export interface SettingValue {
  /** With dots between its parts. */
  key: string;
  value: string;
}

const RULE_IN_CODE = /["']?([\w@/-]+)["']?\s*:\s*\[?\s*["']?(off|warn|error|[012])\b/g;
const IGNORES_IN_CODE = /(?:ignores|ignorePatterns|globalIgnores)["']?\s*[:(]\s*\[([^\]]*)\]/g;

export function readValues(name: string, text: string): SettingValue[] {
  return flatten('', attempt(() => parseAny(name, text)) ?? {});
}

function parseAny(name: string, text: string): unknown {
  if (name.endsWith('.toml')) return parseToml(text);
  if (/\.ya?ml$/.test(name)) return parseYaml(text, { logLevel: 'error' });
  if (/\.(ini|cfg)$/.test(name)) return parseIni(text);
  if (/\.[cm]?[jt]s$/.test(name)) return parseCode(text);
  if (name.endsWith('ignore')) return { ignore: text.split(/\r?\n/).filter((line) => /^[^#!\s]/.test(line)) };
  return parseJson(text);
}

function parseIni(text: string): unknown {
  const names = [...text.matchAll(/^\[(.+)\]/gm)].map(([, name = '']) => name);
  const listsIn = (name: string): [string, string[]][] =>
    Object.entries(iniSection(text, name) ?? {}).map(([key, value]) => [key, String(value).split(/\s*,\s*/)]);
  return Object.fromEntries(names.map((name) => [name, Object.fromEntries(listsIn(name))]));
}

/** Settings that are a program show only what is written out in them. */
function parseCode(text: string): unknown {
  return {
    rules: [...text.matchAll(RULE_IN_CODE)].map(([, rule = '', level]) => ({ [rule]: level })),
    ignores: [...text.matchAll(IGNORES_IN_CODE)].flatMap(([, list = '']) =>
      [...list.matchAll(/(["'`])(.*?)\1/g)].map(([, , glob]) => glob),
    ),
  };
}

function flatten(key: string, value: unknown): SettingValue[] {
  if (Array.isArray(value)) return value.flatMap((item) => flatten(key, item));
  if (typeof value !== 'object' || value === null) return [{ key, value: String(value) }];
  return Object.entries(value).flatMap(([name, inner]) => flatten(key ? `${key}.${name}` : name, inner));
}
