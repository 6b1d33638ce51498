// Writes values as text through V8's debugger, which lists properties without calling their getters or a proxy's trap.
// To describe an object, V8 does look up `splice`, and an error's `stack` and `message`.

import type { Runtime } from 'node:inspector';

type Value = Runtime.RemoteObject;
type Listing = Pick<Runtime.GetPropertiesReturnType, 'result' | 'internalProperties'>;
export type ListProperties = (objectId: string) => Listing;

const MAX_ITEMS = 100;
const MAX_LENGTH = 20_000;

// Held from the start, since tests replace it.
const { stringify } = JSON;

/** The whole text of a value, or nothing if a part of it is not plain or it is large. */
export function plainText(value: Value, list: ListProperties): string | undefined {
  let left = MAX_ITEMS;
  const write = (part?: Value): string | undefined => {
    if (!part || --left < 0) return undefined;
    if (!part.objectId) return primitiveText(part);
    const length = lengthOf(part);
    if (length === undefined ? part.className !== 'Object' || part.subtype : length > left) return undefined;
    const own = list(part.objectId).result.filter(({ name }) => length === undefined || name !== 'length');
    const items: string[] = [];
    for (const [index, { name, value, symbol, enumerable }] of own.entries()) {
      const text = enumerable && !symbol && (length === undefined || name === `${index}`) && write(value);
      if (!text) return undefined;
      items.push(length === undefined ? `${/^[\w$]+$/.test(name) ? name : stringify(name)}: ${text}` : text);
    }
    if (length === undefined) return `{${items.join(', ')}}`;
    return items.length === length ? `[${items.join(', ')}]` : undefined;
  };
  const text = write(value);
  return text && text.length <= MAX_LENGTH ? text : undefined;
}

/** What a promise has been fulfilled with. Any other value stands for itself. */
export function fulfilled(value: Value, list: ListProperties): Value | undefined {
  if (value.subtype !== 'promise' || !value.objectId) return value;
  const { internalProperties = [] } = list(value.objectId);
  const slot = (name: string): Value | undefined => internalProperties.find((one) => one.name === name)?.value;
  return slot('[[PromiseState]]')?.value === 'fulfilled' ? slot('[[PromiseResult]]') : undefined;
}

function primitiveText({ type, value, unserializableValue }: Value): string | undefined {
  return type === 'undefined' ? type : (unserializableValue ?? stringify(value));
}

function lengthOf({ subtype, description = '' }: Value): number | undefined {
  const length = subtype === 'array' && /^Array\((\d+)\)$/.exec(description)?.[1];
  return length ? Number(length) : undefined;
}
