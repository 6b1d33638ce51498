// A filter of system calls, for what bubblewrap's mounts and namespaces leave open.
// A Unix socket leads to programs outside, such as Docker, and a user namespace can get around a read-only mount.

interface Calls {
  architecture: number;
  socket: number;
  clone: number;
  unshare: number;
}

/** An operation, where to jump if its test holds and if not, and its operand. */
type Instruction = [code: number, ifTrue: number, ifFalse: number, operand: number];

const CALLS: Partial<Record<NodeJS.Architecture, Calls>> = {
  x64: { architecture: 0xc000003e, socket: 41, clone: 56, unshare: 272 },
  arm64: { architecture: 0xc00000b7, socket: 198, clone: 220, unshare: 97 },
};
/** Their arguments lie in memory, which a filter cannot read. Programs fall back on the older calls. */
const [IO_URING_SETUP, CLONE3] = [425, 435];
const X32_CALL = 0x4000_0000;
const AF_UNIX = 1;
const CLONE_NEWUSER = 0x1000_0000;

const [LOAD, IF_EQUAL, IF_ANY_BIT, RETURN] = [0x20, 0x15, 0x45, 0x06];
const OFFSET = { call: 0, architecture: 4, firstArgument: 16 };
const ALLOW: Instruction = [RETURN, 0, 0, 0x7fff_0000];
const NOT_PERMITTED: Instruction = [RETURN, 0, 0, 0x5_0001];
const NO_SUCH_CALL: Instruction = [RETURN, 0, 0, 0x5_0026];

/** In classic BPF. Undefined for a processor whose calls we do not know. */
export function seccompFilter({ hasUnixSockets }: { hasUnixSockets: boolean }): Uint8Array | undefined {
  const calls = CALLS[process.arch];
  if (!calls) return undefined;
  const program: Instruction[] = [
    [LOAD, 0, 0, OFFSET.architecture],
    [IF_EQUAL, 1, 0, calls.architecture],
    NO_SUCH_CALL,
    [LOAD, 0, 0, OFFSET.call],
    ...when(IF_ANY_BIT, X32_CALL, [NO_SUCH_CALL]),
    ...[IO_URING_SETUP, CLONE3].flatMap((call) => when(IF_EQUAL, call, [NO_SUCH_CALL])),
    ...[calls.clone, calls.unshare].flatMap((call) => refuse(call, IF_ANY_BIT, CLONE_NEWUSER)),
    ...(hasUnixSockets ? [] : refuse(calls.socket, IF_EQUAL, AF_UNIX)),
    ALLOW,
  ];
  const words = program.flatMap(([code, ifTrue, ifFalse, operand]) => [
    code | (ifTrue << 16) | (ifFalse << 24),
    operand,
  ]);
  return new Uint8Array(Uint32Array.from(words).buffer);
}

function when(test: number, operand: number, then: readonly Instruction[]): Instruction[] {
  return [[test, 0, then.length, operand], ...then];
}

/** Refuses `call` if its first argument passes the test. */
function refuse(call: number, test: number, operand: number): Instruction[] {
  return when(IF_EQUAL, call, [[LOAD, 0, 0, OFFSET.firstArgument], ...when(test, operand, [NOT_PERMITTED]), ALLOW]);
}
