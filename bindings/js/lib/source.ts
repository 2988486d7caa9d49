/** Gets bytes in browsers and in Node. */

import type { Bytes, Source } from "./types.js";

/** The part of Node that is used. An import of it would trouble bundlers. */
interface NodeGlobals {
  process?: { getBuiltinModule?(name: "fs/promises"): { readFile(path: string | URL): Promise<Uint8Array> } };
}

export async function bytesFrom(source: Source): Promise<Uint8Array> {
  const found = await find(source);
  if (!(found instanceof Response)) return view(found);
  if (!found.ok) throw new Error(`${found.url} answered ${found.status}`);
  return view(await found.arrayBuffer());
}

function find(source: Source): Bytes | Response | Promise<Bytes | Response> {
  if (typeof source === "function") return source();
  if (typeof source !== "string" && !(source instanceof URL)) return source;
  const files = (globalThis as NodeGlobals).process?.getBuiltinModule?.("fs/promises");
  const address = String(source);
  if (!files || /^(https?|data|blob):/i.test(address)) return fetch(source);
  return files.readFile(address.startsWith("file:") ? new URL(address) : address);
}

export function view(bytes: Bytes): Uint8Array {
  if (ArrayBuffer.isView(bytes)) return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  // By its tag, since a buffer from another frame is no instance of this one's class.
  if (Object.prototype.toString.call(bytes) === "[object ArrayBuffer]") return new Uint8Array(bytes);
  throw new TypeError("bytes must be an ArrayBuffer or a typed array");
}
