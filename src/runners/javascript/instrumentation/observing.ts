// Notes the arguments and results of the changed functions. It uses breakpoints, so that no code is changed.

import { type Debugger, type Runtime, Session } from 'node:inspector';
import { isAbsolute, normalize, sep } from 'node:path';
import type { ObservedCall } from '../../runner.ts';
import { nameOfTest } from '../protocol.ts';
import { currentPlan, record } from './channel.ts';
import { findEntry, findHeads, type Head } from './function-heads.ts';
import { pathOfId } from './modules.ts';
import { fulfilled, type ListProperties, plainText } from './plain-values.ts';
import { ScriptPositions } from './script-positions.ts';

interface ObservedFunction extends Head {
  id: string;
  entry: number;
  open: OpenCall[];
}

interface OpenCall {
  depth: number;
  /** Absent if the next return may be that of another call. */
  seen?: { path: string; test: string; call: Omit<ObservedCall, 'result'> };
}

/** A pause takes about a millisecond, and listing a property a hundredth of that. */
const MAX_PAUSES = 120;
const MAX_PROPERTIES = 10_000;
/** The debugger reads these of any object that it describes, and a pause describes `this`. */
const GETTER_THAT_V8_CALLS = /(\bget\s+|defineProperty\(.*)["']?(splice|stack|message)\b/;

/** Nothing, if the plan names no function. */
export function beginObserving(): Observer | undefined {
  return currentPlan().observed?.length ? new Observer() : undefined;
}

export class Observer {
  private session?: Session;
  private readonly scripts = new Map<string, { positions: ScriptPositions; functions: ObservedFunction[] }>();
  private readonly breakpoints: string[] = [];
  private inHand = { path: '', test: '', calls: 0 };
  private pauses = 0;
  private properties = 0;
  private isSpent = false;

  /** The debugger starts with the first test, and is then told of all scripts so far. */
  beginTest(path: string, names: readonly string[]): void {
    this.inHand = { path, test: nameOfTest(names), calls: 0 };
    if (this.session || this.isSpent) return;
    this.attempt(() => {
      const session = new Session();
      session.connect();
      this.session = session;
      const early: Debugger.ScriptParsedEventDataType[] = [];
      let onScript = (script: Debugger.ScriptParsedEventDataType): void => void early.push(script);
      session.on('Debugger.scriptParsed', ({ params }) => onScript(params));
      session.on('Debugger.paused', ({ params }) => this.attempt(() => this.onPause(params.callFrames)));
      this.ask('Debugger.enable');
      onScript = (script) => this.attempt(() => this.setBreakpoints(script));
      for (const script of early) onScript(script);
    });
  }

  end(): void {
    this.isSpent = true;
    this.session?.disconnect();
  }

  /** No fault of ours may reach a test. A function that has a breakpoint is not optimized, so they go in the end. */
  private attempt(work: () => void): void {
    if (this.isSpent) return;
    try {
      work();
    } catch {
      this.isSpent = true;
    }
    this.isSpent ||= this.pauses >= MAX_PAUSES || this.properties >= MAX_PROPERTIES;
    if (!this.isSpent) return;
    for (const breakpointId of this.breakpoints) this.session?.post('Debugger.removeBreakpoint', { breakpointId });
  }

  private setBreakpoints(script: Debugger.ScriptParsedEventDataType): void {
    const { scriptId, url } = script;
    const file = normalize(pathOfId(url));
    if (this.hasGetterThatV8Calls(scriptId, file)) {
      this.isSpent = true;
      return;
    }
    const names = currentPlan().observed?.flatMap(({ path, name }) => (path === file ? name : [])) ?? [];
    if (names.length === 0) return;
    const code = this.ask<Debugger.GetScriptSourceReturnType>('Debugger.getScriptSource', { scriptId }).scriptSource;
    const positions = new ScriptPositions(script, code);
    const stops = new Set<number>();
    const functions = names
      .flatMap((name) => findHeads(code, name))
      .flatMap((head): ObservedFunction[] => {
        const { locations } = this.ask<Debugger.GetPossibleBreakpointsReturnType>('Debugger.getPossibleBreakpoints', {
          start: positions.locationOf(head.body),
          restrictToFunction: true,
        });
        const places = locations.map((location) => positions.offsetOf(location));
        const entry = findEntry(code, head.body, places);
        if (entry === undefined) return [];
        for (const [index, place] of places.entries())
          if (place === entry || locations[index]?.type === 'return') stops.add(place);
        return [{ ...head, id: `${file} ${head.name} ${head.namesakes}`, entry, open: [] }];
      });
    this.scripts.set(scriptId, { positions, functions });
    for (const stop of stops) {
      const location = positions.locationOf(stop);
      this.breakpoints.push(
        this.ask<Debugger.SetBreakpointReturnType>('Debugger.setBreakpoint', { location }).breakpointId,
      );
    }
  }

  private hasGetterThatV8Calls(scriptId: string, file: string): boolean {
    if (!isAbsolute(file) || file.includes(`${sep}node_modules${sep}`)) return false;
    const search = { scriptId, query: GETTER_THAT_V8_CALLS.source, isRegex: true, caseSensitive: true };
    return this.ask<Debugger.SearchInContentReturnType>('Debugger.searchInContent', search).result.length > 0;
  }

  /** The program goes on when this returns, since the session is in its own thread. */
  private onPause(frames: readonly Debugger.CallFrame[]): void {
    this.pauses++;
    const [frame] = frames;
    const script = frame && this.scripts.get(frame.location.scriptId);
    if (!script || !frame.functionLocation) return;
    const begins = script.positions.offsetOf(frame.functionLocation);
    const observed = script.functions.find(({ start, body }) => start <= begins && begins < body);
    if (!observed) return;
    // A deeper call that is still open has thrown.
    if (!observed.isAsync) observed.open = observed.open.filter(({ depth }) => depth <= frames.length);
    const isRival = ({ depth }: OpenCall): boolean => observed.isAsync || depth === frames.length;
    if (script.positions.offsetOf(frame.location) === observed.entry) {
      // A loop that comes round, a call after one that threw, and calls that wait side by side all look alike.
      const rivals = observed.open.filter(isRival);
      for (const rival of rivals) rival.seen = undefined;
      const seen = rivals.length > 0 ? undefined : this.describeCall(observed, frame);
      if (observed.isAsync || rivals.length === 0) observed.open.push({ depth: frames.length, seen });
      this.inHand.calls++;
    }
    const last = observed.open.at(-1);
    if (!frame.returnValue || !last || !isRival(last)) return;
    observed.open.pop();
    const value = fulfilled(frame.returnValue, this.list);
    const result = value && plainText(value, this.list);
    if (last.seen && result) record({ type: 'call', ...last.seen, call: { ...last.seen.call, result } });
  }

  private describeCall({ id, name, parameters }: ObservedFunction, frame: Debugger.CallFrame): OpenCall['seen'] {
    const { result, exceptionDetails } = this.ask<Debugger.EvaluateOnCallFrameReturnType>(
      'Debugger.evaluateOnCallFrame',
      {
        callFrameId: frame.callFrameId,
        expression: parameters ? `[${parameters.map((parameter) => parameter ?? 0).join()}]` : 'arguments',
        // V8 lets go of this group when the program goes on.
        objectGroup: 'backtrace',
        silent: true,
      },
    );
    if (exceptionDetails || !result.objectId) return undefined;
    const values = this.list(result.objectId).result.filter(({ name }) => /^\d+$/.test(name));
    const given = values.map(({ value }, index) => (parameters && !parameters[index] ? undefined : value));
    const texts = given.map((value) => value && plainText(value, this.list));
    const args = texts.map((text, index) => text ?? placeholderFor(given[index]));
    const { path, test, calls: position } = this.inHand;
    return { path, test, call: { position, id, name, args, hasPlainArgs: !texts.includes(undefined) } };
  }

  private readonly list: ListProperties = (objectId) => {
    const listing = this.ask<Runtime.GetPropertiesReturnType>('Runtime.getProperties', {
      objectId,
      ownProperties: true,
    });
    this.properties += listing.result.length;
    return listing;
  };

  /** A session in the same thread answers at once. */
  private ask<Answer>(method: string, params: object = {}): Answer {
    let answer: object | undefined;
    this.session?.post(method, params, (_error, result) => {
      answer = result;
    });
    if (!answer) throw new Error(`${method} failed`);
    return answer as Answer;
  }
}

function placeholderFor(value: Runtime.RemoteObject | undefined): string {
  return value ? `<${value.className ?? value.type}>` : '...';
}
