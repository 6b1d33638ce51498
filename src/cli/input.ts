import { MAX_REQUEST_BYTES } from '../edits/request.ts';
import { Rejection } from '../system/rejection.ts';

/** `read` gives the caller's standard input, or nothing if there is more of it than the limit. */
export async function inputWithinLimit(
  read: (limit: number) => string | undefined | Promise<string | undefined>,
): Promise<string> {
  const text = await read(MAX_REQUEST_BYTES);
  if (text === undefined) throw new Rejection(`the input is over the limit of ${MAX_REQUEST_BYTES / 1024 ** 2} MB.`);
  return text;
}
