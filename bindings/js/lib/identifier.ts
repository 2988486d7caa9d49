import { LoadError } from "./errors.js";
import { Module, type Request } from "./module.js";
import { bytesFrom, view } from "./source.js";
import type {
  Answer,
  Batch,
  Bytes,
  FileOptions,
  IdentifyOptions,
  Manifest,
  Piece,
  Raga,
  ReadOptions,
  Source,
} from "./types.js";

/** The type of each option. A number is a count, from 1. */
const READ = { tradition: "string", dialect: "string", tonic: "string", flatScope: "string" };
const IDENTIFY = { ...READ, top: "number" };
const FILE = { limit: "number", onError: "function" };

/** Reads and identifies with one corpus. Nothing is fetched until a call needs it. */
export class Identifier {
  readonly #wasm: Source;
  readonly #corpus: Source;
  #module: Promise<Module> | undefined;
  #loaded: Promise<Module> | undefined;

  /**
   * @param corpus An artifact from `pakad build-corpus`, in place of the shipped one.
   * @param wasm `pakad.wasm`, for a bundler that does not copy it.
   */
  constructor(corpus?: Source, wasm?: Source) {
    // Bundlers copy the files that are named in exactly this way.
    this.#corpus = corpus ?? new URL("./ragas.pakad", import.meta.url);
    this.#wasm = wasm ?? new URL("./pakad.wasm", import.meta.url);
  }

  /** The notes of a text, as Pakad takes them. It needs no corpus. */
  async read(text: string, options: ReadOptions = {}): Promise<Piece> {
    return this.#one({ ...checked(options, READ), job: "read" }, text);
  }

  /** Ranks the ragas or modes for a text: notation, with any `key: value` headers. */
  async identify(text: string, options: IdentifyOptions = {}): Promise<Answer> {
    return this.#one({ ...checked(options, IDENTIFY), job: "identify" }, text);
  }

  /** Reads every piece in a file. The extension of `name` gives the format, or failing that the content does. */
  async readFile(name: string, bytes: Bytes, options: ReadOptions & FileOptions = {}): Promise<Batch<Piece>> {
    return this.#call({ ...checked(options, { ...READ, ...FILE }), job: "read", file: string(name) }, view(bytes));
  }

  /** Identifies every piece that {@link readFile} finds. */
  async identifyFile(name: string, bytes: Bytes, options: IdentifyOptions & FileOptions = {}): Promise<Batch<Answer>> {
    const request = checked(options, { ...IDENTIFY, ...FILE });
    return this.#call({ ...request, job: "identify", file: string(name) }, view(bytes));
  }

  /** Looks a raga up by any of its names. */
  raga(name: string): Promise<Raga | null> {
    return this.#one({ job: "raga" }, name);
  }

  /** The labels that an unknown name may have meant. */
  suggest(name: string): Promise<string[]> {
    return this.#one({ job: "suggest" }, name);
  }

  /** What the corpus holds, and under what terms. Call it to load the corpus ahead of need. */
  manifest(): Promise<Manifest> {
    return this.#one({ job: "manifest" }, "");
  }

  async #one<T>(request: Request, text: string): Promise<T> {
    return (await this.#call<T>(request, string(text))).pieces[0] as T;
  }

  async #call<T>(request: Request, input: string | Uint8Array): Promise<Batch<T>> {
    const module = await (request.job === "read" ? this.#start() : this.#load());
    return module.call(request, input);
  }

  #start(): Promise<Module> {
    const discard = () => {
      this.#module = undefined;
      this.#loaded = undefined;
    };
    this.#module ??= bytesFrom(this.#wasm)
      .then((code) => Module.start(code, discard))
      .catch((cause) => {
        discard();
        throw failedToLoad("the WebAssembly module", cause);
      });
    return this.#module;
  }

  #load(): Promise<Module> {
    this.#loaded ??= Promise.all([this.#start(), bytesFrom(this.#corpus)])
      .then(([module, corpus]) => {
        module.call({ job: "load" }, corpus);
        return module;
      })
      .catch((cause) => {
        this.#loaded = undefined;
        throw cause instanceof LoadError ? cause : failedToLoad("the corpus", cause);
      });
    return this.#loaded;
  }
}

function failedToLoad(what: string, cause: unknown): LoadError {
  return new LoadError(`${what} could not be loaded: ${cause instanceof Error ? cause.message : cause}`, { cause });
}

function string(text: string): string {
  if (typeof text !== "string") throw new TypeError(`a string was expected, not this ${typeof text}`);
  return text;
}

/** A misspelt option would otherwise change the reading in silence. */
function checked<T extends object>(options: T, types: Record<string, string>): T {
  if (typeof options !== "object") throw new TypeError("options must be an object");
  for (const [key, value] of Object.entries(options)) {
    const type = types[key];
    if (!type) throw new TypeError(`unknown option ${key}: use ${Object.keys(types).join(", ")}`);
    if (value !== undefined && typeof value !== type) throw new TypeError(`${key} must be a ${type}`);
    if (typeof value === "number" && !(Number.isInteger(value) && value >= 1 && value < 2 ** 32)) {
      throw new RangeError(`${key} must be a whole number from 1`);
    }
  }
  return options;
}
