/** Gets bytes in browsers and in Node. */

import { builtin } from "./node.js";
import type { Bytes, Source } from "./options.js";

export async function bytesFrom(source: Source): Promise<Uint8Array> {
  const found = await find(source);
  // In Node, merely naming `Response` would load all of its HTTP client.
  if (!("headers" in found)) return view(found);
  if (!found.ok) throw new Error(`${found.url} answered ${found.status}`);
  const bytes = view(await found.arrayBuffer());
  // Many servers answer any unknown address with their front page.
  const isPage = found.headers.get("content-type")?.startsWith("text/html") && /^\s*</.test(start(bytes));
  if (isPage) throw new Error(`${found.url} answered with a web page`);
  return bytes;
}

function start(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes.subarray(0, 64));
}

function find(source: Source): Bytes | Response | Promise<Bytes | Response> {
  if (typeof source === "function") return source();
  if (typeof source !== "string" && !(source instanceof URL)) return source;
  const files = builtin("fs");
  const address = String(source);
  if (!files || /^(https?|data|blob):/i.test(address)) return fetch(source);
  return files.promises.readFile(address.startsWith("file:") ? new URL(address) : address);
}

export function view(bytes: Bytes): Uint8Array {
  if (ArrayBuffer.isView(bytes)) return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  // By its tag, since a buffer from another frame is no instance of this one's class.
  if (Object.prototype.toString.call(bytes) === "[object ArrayBuffer]") return new Uint8Array(bytes);
  throw new TypeError("bytes must be an ArrayBuffer or a typed array");
}
