/** Drives one instance of the WebAssembly module, whose side of this is in `src/`. */

import { ReadError } from "./errors.js";
import type { Batch, FileOptions, IdentifyOptions } from "./types.js";

interface Exports {
  memory: WebAssembly.Memory;
  resize(length: number): number;
  respond(split: number): number;
}

export interface Request extends IdentifyOptions, FileOptions {
  job: "load" | "read" | "identify" | "raga" | "suggest" | "manifest";
  file?: string;
}

type Failure = Pick<ReadError, "message" | "file" | "line" | "column" | "text"> & { kind: "read" | "load" | "usage" };
type Entry<T> = { value: T } | { skipped: string } | { error: Failure };

/** An instance has 4 GiB at most, for the input, the corpus and the reply. */
const MAX_INPUT = 256 << 20;

const encoder = new TextEncoder();
const decoder = new TextDecoder();

export class Module {
  readonly #exports: Exports;
  readonly #discard: () => void;

  private constructor(exports: Exports, discard: () => void) {
    this.#exports = exports;
    this.#discard = discard;
  }

  /** `discard` is called if a call is cut short, as by running out of memory. The instance is then of no more use. */
  static async start(code: Uint8Array, discard: () => void): Promise<Module> {
    const { instance } = await WebAssembly.instantiate(code as Uint8Array<ArrayBuffer>);
    return new Module(instance.exports as unknown as Exports, discard);
  }

  call<T>(request: Request, input: string | Uint8Array): Batch<T> {
    if (input.length > MAX_INPUT) throw new RangeError(`the input may be ${MAX_INPUT >> 20} MiB at most`);
    const { onError, ...rest } = request;
    const reply = this.#exchange(
      encoder.encode(JSON.stringify(rest)),
      typeof input === "string" ? encoder.encode(input) : input,
    );
    const batch: Batch<T> = { pieces: [], skipped: {} };
    for (const entry of JSON.parse(reply) as Entry<T>[]) {
      if ("value" in entry) batch.pieces.push(entry.value);
      else if ("skipped" in entry) batch.skipped[entry.skipped] = (batch.skipped[entry.skipped] ?? 0) + 1;
      else if (onError && entry.error.kind === "read") onError(new ReadError(entry.error.message, entry.error));
      else throw exception(entry.error);
    }
    return batch;
  }

  #exchange(request: Uint8Array, input: Uint8Array): string {
    const { memory, resize, respond } = this.#exports;
    const buffer = (length: number) => {
      // Resizing may move the memory, so it comes first. Addresses are unsigned.
      const address = resize(length) >>> 0;
      return new Uint8Array(memory.buffer, address, length);
    };
    try {
      const bytes = buffer(request.length + input.length);
      bytes.set(request);
      bytes.set(input, request.length);
      return decoder.decode(buffer(respond(request.length) >>> 0));
    } catch (error) {
      this.#discard();
      throw error;
    }
  }
}

function exception(failure: Failure): Error {
  if (failure.kind === "read") return new ReadError(failure.message, failure);
  return failure.kind === "load" ? new Error(failure.message) : new TypeError(failure.message);
}
