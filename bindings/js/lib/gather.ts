import type { GatherOptions, Input } from "./options.js";
import type { Ask } from "./session.js";
import { feed } from "./stream.js";

/** Reads some inputs into an instance, and gives the pieces' ids. It may be run again on a new instance. */
export type Gatherer = (ask: Ask) => Promise<string[]>;

export function gatherer(inputs: Input[], options: GatherOptions): Gatherer {
  // A copy, since the caller may reuse the buffer.
  const feeds = inputs.map(feed).map((it) => (it.body instanceof URL ? it : { ...it, body: it.body.slice() }));
  let request = { ...options, job: "gather", several: true };
  return async (ask) => {
    const ids: string[][] = [];
    for (const input of feeds) ids.push((await ask<string>(request, input)).pieces);
    // Each loss is told once.
    request = { ...request, onError() {}, onSkip: undefined };
    return ids.flat();
  };
}
