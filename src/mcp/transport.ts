// The SDK's transport hangs up on a long message, and joins its pieces in quadratic time. This hands it whole lines.

import { PassThrough, type Readable, type Writable } from 'node:stream';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { ErrorCode } from '@modelcontextprotocol/sdk/types.js';
import { MAX_REQUEST_BYTES } from '../edits/request.ts';

/** Room for the largest change, with its escapes. */
const MAX_MESSAGE_BYTES = 2 * MAX_REQUEST_BYTES;
const EDGE_BYTES = 1024;
const ID = /"id"\s*:\s*(-?\d+|"(?:[^"\\]|\\.)*")/.source;
/** A request's id stands before its parameters or after them. */
const ID_AT_EDGE = new RegExp(`^\\s*\\{[^{]*?${ID}|${ID}[^{}]*\\}\\s*$`);

export function boundedTransport(input: Readable, output: Writable): StdioServerTransport {
  const lines = new PassThrough();
  const transport = new StdioServerTransport(lines, output, { maxBufferSize: Number.POSITIVE_INFINITY });
  let pieces: Buffer[] = [];
  let size = 0;
  input.on('data', (chunk: Buffer) => {
    for (let start = 0; start < chunk.length; ) {
      const piece = chunk.subarray(start, chunk.indexOf('\n', start) + 1 || chunk.length);
      start += piece.length;
      size += piece.length;
      pieces.push(piece);
      if (size > MAX_MESSAGE_BYTES) pieces = edgesOf(Buffer.concat(pieces));
      if (!piece.includes('\n')) continue;
      if (size > MAX_MESSAGE_BYTES) void transport.send(refusalOf(Buffer.concat(pieces).toString()));
      else lines.write(Buffer.concat(pieces));
      [pieces, size] = [[], 0];
    }
  });
  return transport;
}

function edgesOf(message: Buffer): Buffer[] {
  return [message.subarray(0, EDGE_BYTES), message.subarray(-EDGE_BYTES)];
}

function refusalOf(edges: string): Parameters<StdioServerTransport['send']>[0] {
  const [, before, after] = ID_AT_EDGE.exec(edges) ?? [];
  const id = before ?? after;
  const message = `The message is over ${MAX_MESSAGE_BYTES / 1024 ** 2} MB. Send it in parts.`;
  return {
    jsonrpc: '2.0',
    id: id?.startsWith('"') ? id.slice(1, -1) : id && Number(id),
    error: { code: ErrorCode.InvalidRequest, message },
  };
}
