/** Finds the package's own files: two WebAssembly modules, and an artifact for each tradition. */

import { Lazy } from "./lazy.js";
import { builtin } from "./node.js";
import type { Source } from "./options.js";
import { bytesFrom } from "./source.js";

// Bundlers copy the files that are named in exactly this way. Each name is both a path from here and an export of the
// package, so that it is still found when Vite's development server has moved this code into its cache.
const FILES = {
  "core.wasm": () => new URL("pakad/core.wasm", import.meta.url),
  "pakad.wasm": () => new URL("pakad/pakad.wasm", import.meta.url),
  "ragas.pakad": () => new URL("pakad/ragas.pakad", import.meta.url),
  "carnatic.pakad": () => new URL("pakad/carnatic.pakad", import.meta.url),
  "chant.pakad": () => new URL("pakad/chant.pakad", import.meta.url),
};

export type ShippedFile = keyof typeof FILES;

declare const __filename: string | undefined;

/** A bundle that is no ES module has no `import.meta`. A page tells a script its address only while it first runs. */
const script =
  typeof __filename === "string"
    ? builtin("url")?.pathToFileURL(__filename).href
    : (globalThis.document?.currentScript as HTMLScriptElement | null | undefined)?.src;

let home: ((name: ShippedFile) => Source) | undefined;

/**
 * Says where Pakad's files are, for a bundler that does not copy them. Call it before anything else.
 * @param where A folder with the files of `build/lib/pakad`, or a function from a file's name to its source.
 */
export function loadFrom(where: string | URL | ((name: ShippedFile) => Source)): void {
  if (typeof where === "function") home = where;
  else if (typeof where === "string" || where instanceof URL) home = (name) => `${where}`.replace(/\/?$/, `/${name}`);
  else throw new TypeError("a folder or a function was expected");
}

/** Where a file may be, in the order in which to look. */
function places(name: ShippedFile, wasm?: Source): (() => Source)[] {
  const given = home;
  if (given) return [() => given(name)];
  const folder = typeof wasm === "string" || wasm instanceof URL ? /^(.*[/\\])?[^/\\]*\.wasm\b/.exec(`${wasm}`) : null;
  const here: string | undefined = import.meta.url || script;
  const node = builtin("module");
  return [
    ...(folder ? [() => `${folder[1] ?? ""}${name}`] : []),
    import.meta.url ? FILES[name] : () => new URL(`pakad/${name}`, here || globalThis.location?.href),
    // A bundle that runs in Node usually has the package installed near it.
    ...(node && here?.startsWith("file:") ? [() => node.createRequire(here).resolve(`pakad/${name}`)] : []),
  ];
}

async function fetchShipped(name: ShippedFile, wasm?: Source): Promise<Uint8Array> {
  const failures: Error[] = [];
  for (const place of places(name, wasm)) {
    try {
      return await bytesFrom(place());
    } catch (error) {
      failures.push(error as Error);
    }
  }
  const [cause] = failures;
  throw new Error(`${cause?.message}. Serve pakad/${name}, and say where with loadFrom`, { cause });
}

/** The shipped files, each fetched once. */
export class Shipped {
  readonly core = new Lazy(() => this.#compile("core.wasm"));
  readonly full = new Lazy(() => this.#compile("pakad.wasm"));
  readonly artifacts = {
    raga: new Lazy(() => fetchShipped("ragas.pakad", this.#wasm)),
    carnatic: new Lazy(() => fetchShipped("carnatic.pakad", this.#wasm)),
    chant: new Lazy(() => fetchShipped("chant.pakad", this.#wasm)),
  };
  readonly #wasm: Source | undefined;

  /** @param wasm The app's copy of `pakad.wasm`, which then serves as both modules. The artifacts may lie beside it. */
  constructor(wasm?: Source) {
    this.#wasm = wasm;
    if (wasm) this.core = this.full;
  }

  async #compile(name: ShippedFile): Promise<WebAssembly.Module> {
    const code = await (this.#wasm ? bytesFrom(this.#wasm) : fetchShipped(name));
    return WebAssembly.compile(code as Uint8Array<ArrayBuffer>);
  }
}

export const SHIPPED = new Shipped();
