import { excerpt } from './excerpt.ts';
import { Rejection } from './rejection.ts';

/** Parses JSON that an agent wrote. `subject` names it in the rejection. */
export function parseJsonInput(text: string, subject: string): unknown {
  try {
    return JSON.parse(text.trim());
  } catch (error) {
    const position = /position (\d+)/.exec(String(error))?.[1];
    const rest = position === undefined ? undefined : text.trim().slice(Number(position));
    const isCutOff = rest === '' || String(error).includes('end of JSON');
    const detail = isCutOff ? ': it is cut off' : rest ? ` at ${excerpt(rest, 30)}` : '';
    throw new Rejection(`${subject} is not valid JSON${detail}.`);
  }
}
