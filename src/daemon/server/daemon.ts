import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, type Server, type Socket } from 'node:net';
import { onExit } from 'signal-exit';
import { stopWarm } from '../../runners/shared/warm-process.ts';
import { installedVersion } from '../../system/installation.ts';
import { type CallRequest, HEARTBEAT_MS, type Request } from '../protocol.ts';
import { type Address, currentRealm, type Registration } from '../registration.ts';
import { excessOf, forgetOwnUse, noteOwnUse, readUses } from './memory.ts';
import { ProcessSettings } from './process-settings.ts';
import { type Dispatch, RemoteClient } from './remote-client.ts';
import { newSocketPath } from './socket-path.ts';

export interface Limits {
  /** How long it stays without a call. */
  idleMs: number;
  /** For all the daemons of the state folder, with their warm runners. */
  megabytes: number;
}

/** The life of a daemon: it registers, serves calls, retires, and leaves when the last of them is answered. */
export class Daemon {
  private readonly address: Address;
  private readonly server: Server = createServer((socket) => void this.accept(socket));
  private readonly clients = new Set<RemoteClient>();
  private readonly settings = new ProcessSettings();
  private calls = 0;
  private lastUsed = Date.now();
  private isMeasured = false;
  private isRetired = false;
  private leave?: () => void;

  constructor(
    private readonly registration: Registration,
    private readonly build: string,
    private readonly limits: Limits,
    private readonly dispatch: Dispatch,
  ) {
    const socket = newSocketPath(registration.folder);
    this.address = { pid: process.pid, socket, version: installedVersion(), realm: currentRealm() };
  }

  /** Returns when it is time to exit, which is at once if another daemon is registered. */
  async serve(): Promise<void> {
    // The socket is private from its first moment. Each call then sets its own umask.
    process.umask(0o077);
    await once(this.server.listen(this.address.socket), 'listening');
    onExit(() => {
      this.registration.remove(this.address);
      forgetOwnUse(this.registration.folder);
    });
    if (!this.registration.claim(this.address)) return;
    setInterval(() => this.beat(), HEARTBEAT_MS);
    await new Promise<void>((resolve) => {
      this.leave = resolve;
    });
    await stopWarm(this.settings.warmProcesses);
  }

  private async accept(socket: Socket): Promise<void> {
    const client = new RemoteClient(socket);
    this.clients.add(client);
    socket.on('close', () => this.clients.delete(client));
    const request = await client.request();
    if (request) await this.answer(client, request);
  }

  private async answer(client: RemoteClient, request: Request): Promise<void> {
    if (request.type === 'stop') {
      // Without a reply, the client waits until this process is gone.
      if (this.calls > 0) client.tell({ type: 'finishing' });
      this.retire();
    } else if (this.isRetired || request.build !== this.build) {
      this.retire();
      client.tell({ type: 'outdated' });
    } else if (request.type === 'hello') {
      client.tell({ type: 'ready' });
    } else if (this.calls > 0 && !this.settings.suits(request)) {
      client.tell({ type: 'declined' });
    } else {
      await this.serveCall(client, request);
    }
  }

  private async serveCall(client: RemoteClient, call: CallRequest): Promise<void> {
    this.calls++;
    await this.settings.adopt(call);
    await client.serve(call, this.settings.warmProcesses, this.dispatch);
    this.calls--;
    this.lastUsed = Date.now();
    this.isMeasured = false;
    if (this.isRetired) this.retire();
  }

  private beat(): void {
    for (const client of this.clients) client.tell({ type: 'beat' });
    const isIdle = this.calls === 0 && Date.now() - this.lastUsed > this.limits.idleMs;
    if (isIdle || !this.registration.isHeldBy(this.address) || !existsSync(this.registration.root)) this.retire();
    else void this.keepToCap();
  }

  private async keepToCap(): Promise<void> {
    const { folder } = this.registration;
    const { warmProcesses } = this.settings;
    const isBusy = (): boolean => this.calls > 0 || [...warmProcesses.values()].some((warm) => warm.isBusy);
    if (!this.isMeasured && !isBusy()) {
      this.isMeasured = true;
      await noteOwnUse(folder, warmProcesses, this.lastUsed);
    }
    if (!this.isMeasured || isBusy()) return;
    const excess = excessOf(process.pid, readUses(folder), this.limits.megabytes);
    if (excess === 'all') this.retire();
    if (excess === 'runners' && warmProcesses.size > 0) {
      await stopWarm(warmProcesses);
      this.isMeasured = false;
    }
  }

  private retire(): void {
    if (!this.isRetired) this.registration.remove(this.address);
    this.isRetired = true;
    if (this.calls === 0) this.leave?.();
  }
}
