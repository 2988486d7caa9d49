/** Drives one instance of a WebAssembly module, whose side of this is in `src/`. */

import type { Failure } from "./errors.js";
import type { Tradition } from "./options.js";
import type { Skip } from "./results.js";
import { type Body, type Pull, pulling, withBody } from "./stream.js";

/** What must be fetched before a request can go on. */
export type Need = "full" | "own" | { shipped: Tradition };

/** One of `value`, `skip` and `error` is sent for each entry of a file. A `need` or a `failure` ends the request. */
export type Message =
  | ["value", unknown]
  | ["skip", Skip]
  | ["error", Failure]
  | ["tally", [{ skipped: Record<string, { count: number }> }, string[]]]
  | ["need", Need]
  | ["failure", Failure];

interface Exports {
  memory: WebAssembly.Memory;
  respond(length: number): void;
}

const encoder = new TextEncoder();
const decoder = new TextDecoder();

export class Module {
  /** Whether a call was cut short, as by running out of memory. The instance is then of no more use. */
  isBroken = false;
  #exports!: Exports;
  #pull: Pull = () => 0;
  #push: (message: Uint8Array) => number = () => 0;

  static async start(code: WebAssembly.Module): Promise<Module> {
    const module = new Module();
    // Addresses are unsigned, and the memory moves as it grows.
    const at = (address: number, length: number) =>
      new Uint8Array(module.#exports.memory.buffer, address >>> 0, length >>> 0);
    const host = {
      pull: (address: number, length: number) => module.#pull(at(address, length)),
      push: (address: number, length: number) => module.#push(at(address, length)),
    };
    module.#exports = (await WebAssembly.instantiate(code, { host })).exports as unknown as Exports;
    return module;
  }

  /** Gives `receive` each message as it is made. If that throws, the request stops. */
  call(request: object, body: Body, receive: (message: Message) => void): void {
    const head = encoder.encode(JSON.stringify(request));
    const thrown: unknown[] = [];
    // An exception must not pass through Rust, which could not tidy up after it.
    const guarded = (work: (bytes: Uint8Array) => number) => (bytes: Uint8Array) => {
      try {
        return thrown.length > 0 ? 0 : work(bytes);
      } catch (error) {
        thrown.push(error);
        return 0;
      }
    };
    withBody(body, (pullBody) => {
      const pullHead = pulling(head);
      this.#pull = guarded((into) => pullHead(into) || pullBody(into));
      this.#push = guarded((message) => {
        receive(JSON.parse(decoder.decode(message)));
        return 1;
      });
      this.isBroken = true;
      this.#exports.respond(head.length);
      this.isBroken = false;
      this.#pull = this.#push = () => 0;
    });
    if (thrown.length > 0) throw thrown[0];
  }
}
