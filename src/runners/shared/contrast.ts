// Two long values are told apart by where they first differ, which is rarely at their start.

const MAX_VALUE_LENGTH = 60;
/** How much of what two values share is shown before their first difference. */
const LEAD = 20;
const LABEL = /( ?\b(?:expected|actual|got|want|received|left|right|but was)\b\s?[:= ]\s*)/i;

/** Cuts long values down to where they first differ. */
export function contrast(one: string, other: string): [string, string] {
  if (Math.max(one.length, other.length) <= MAX_VALUE_LENGTH) return [one, other];
  let shared = 0;
  while (shared < one.length && one[shared] === other[shared]) shared++;
  const from = Math.max(0, shared - LEAD);
  const excerpt = (value: string): string => shorten((from > 0 ? '...' : '') + value.slice(from), MAX_VALUE_LENGTH);
  return [excerpt(one), excerpt(other)];
}

/** Contrasts the values in free text such as `got [...], want [...]`. Text of any other shape stays as it is. */
export function contrastWithin(text: string): string {
  // Labels are at the odd places, so a value is at an even one past the first.
  const parts = text.split(LABEL);
  const first = parts
    .slice(0, -2)
    .findIndex((part, index) => index > 0 && index % 2 === 0 && part.length > MAX_VALUE_LENGTH);
  if (first < 0) return text;
  const [one = '', label = '', other = ''] = parts.slice(first);
  return parts.toSpliced(first, 3, contrast(one, other).join(label)).join('');
}

export function shorten(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 3)}...` : text;
}
