/** Puts requests to a module, and fetches what each turns out to need. */

import { failedToLoad } from "./errors.js";
import { Lazy } from "./lazy.js";
import { Module } from "./module.js";
import type { BatchOptions } from "./options.js";
import { Replies } from "./replies.js";
import type { Batch } from "./results.js";
import type { Shipped } from "./shipped.js";
import type { Feed } from "./stream.js";

export type Request<T = never> = { job: string } & BatchOptions<T> & Record<string, unknown>;

export type Ask = <T>(request: Request<T>, feed?: Feed) => Promise<Batch<T>>;

export interface Setup {
  shipped: Shipped;
  /** The app's own artifacts, in place of the shipped ones. */
  own: Lazy<Uint8Array>[];
  /** What each new instance is told before any other request. */
  prepare?: (ask: Ask) => Promise<void>;
}

interface Instance {
  module: Module;
  isFull: boolean;
  loaded: Set<Lazy<Uint8Array>>;
}

const CORE_JOBS = ["read", "identify", "raga", "ragas", "suggest", "manifest"];
const NOTHING: Feed = { body: new Uint8Array() };

export class Session {
  readonly #setup: Setup;
  readonly #instance = new Lazy(() => this.#start());
  #wantsFull: boolean;

  constructor(setup: Setup) {
    this.#setup = setup;
    this.#wantsFull = setup.prepare !== undefined;
  }

  async ready(): Promise<void> {
    await this.#instance.get();
  }

  async ask<T>(request: Request<T>, feed = NOTHING): Promise<Batch<T>> {
    // The core would only say so itself, once it had been fetched.
    if (feed.file !== undefined || !CORE_JOBS.includes(request.job)) this.#wantsFull = true;
    const replies = new Replies(request);
    for (;;) {
      const starting = this.#instance.get();
      if (await this.#put(await starting, request, feed, replies)) return replies.batch;
      if (this.#instance.get() === starting) this.#instance.forget();
    }
  }

  async one<T>(request: Request<T>, feed = NOTHING): Promise<T> {
    return (await this.ask(request, feed)).pieces[0] as T;
  }

  async #start(): Promise<Instance> {
    const { shipped, prepare } = this.#setup;
    const code = this.#wantsFull ? shipped.full : shipped.core;
    const module = await code
      .get()
      .then(Module.start)
      .catch((cause) => {
        throw failedToLoad("the WebAssembly module", cause);
      });
    const instance = { module, isFull: code === shipped.full, loaded: new Set<Lazy<Uint8Array>>() };
    await prepare?.(async (request, feed = NOTHING) => {
      const replies = new Replies(request);
      await this.#put(instance, request, feed, replies);
      return replies.batch;
    });
    return instance;
  }

  /** Says whether the request was answered. If not, it is for a new instance. */
  async #put<T>(
    instance: Instance,
    request: Request<T>,
    { body, ...input }: Feed,
    replies: Replies<T>,
  ): Promise<boolean> {
    const { module, isFull } = instance;
    const { own, shipped } = this.#setup;
    while (!module.isBroken) {
      try {
        module.call({ ...request, ...input, own: own.length > 0, after: replies.answered }, body, replies.receive);
      } catch (error) {
        // The core traps where it meets code that was left out of it.
        if (isFull || !module.isBroken) throw error;
        replies.needs.push("full");
      }
      const need = replies.needs.pop();
      if (!need) return true;
      if (need === "full") {
        if (isFull) throw failedToLoad("the WebAssembly module", "this needs pakad.wasm, not core.wasm");
        this.#wantsFull = true;
        break;
      }
      await this.#load(instance, need === "own" ? own : [shipped.artifacts[need.shipped]]);
    }
    return false;
  }

  async #load({ module, isFull, loaded }: Instance, artifacts: Lazy<Uint8Array>[]): Promise<void> {
    const before = loaded.size;
    try {
      const fetched = await Promise.all(artifacts.map(async (artifact) => [artifact, await artifact.get()] as const));
      for (const [artifact, bytes] of fetched.filter(([artifact]) => !loaded.has(artifact) && !module.isBroken)) {
        module.call({ job: "load", own: false }, bytes, new Replies({}).receive);
        loaded.add(artifact);
      }
    } catch (cause) {
      // The core leaves out what only old or large artifacts need.
      if (module.isBroken && !isFull) {
        this.#wantsFull = true;
        return;
      }
      for (const artifact of artifacts) artifact.forget();
      // With only some of the app's artifacts, it would answer as if it had them all.
      if (artifacts.length > 1 && loaded.size > before) this.#instance.forget();
      throw failedToLoad("the corpus", cause);
    }
  }
}
