/** The input of a request, as the module pulls it. */

import { checked, READ, string } from "./arguments.js";
import { builtin } from "./node.js";
import type { Content, Input, ReadOptions } from "./options.js";
import { view } from "./source.js";

/** Bytes, or a file that Node reads as it goes. */
export type Body = Uint8Array | URL;

/** An input as the module takes it. */
export interface Feed extends ReadOptions {
  file?: string;
  isString?: boolean;
  body: Body;
}

/** Fills as much of a buffer as it can, and says how much. */
export type Pull = (into: Uint8Array) => number;

/** An instance has 4 GiB at most, and the results need several times the input's size. */
const MAX_INPUT = 256 << 20;

function limited<T extends string | Uint8Array>(input: T): T {
  if (input.length > MAX_INPUT) throw new RangeError(`the input may be ${MAX_INPUT >> 20} MiB at most`);
  return input;
}

const encoder = new TextEncoder();

export function textFeed(text: string): Feed {
  return { isString: true, body: encoder.encode(limited(string(text))) };
}

export function fileFeed(name: string, content: Content): Feed {
  const file = string(name);
  if (content instanceof URL) return { file, body: content };
  const text = (content as { text?: unknown } | null)?.text;
  if (typeof text !== "string") return { file, body: limited(view(content as ArrayBuffer)) };
  // Markup is turned into other text before it is read, so its notes have no places in this one.
  return {
    file,
    ...textFeed(text),
    isString: !/\.(x?html?|md|markdown)$/i.test(file) && !/^\s*<(?!u>|sup>)/.test(text),
  };
}

export function feed(input: Input): Feed {
  if (typeof input !== "object" || input === null) return textFeed(input);
  const own = checked(input.options ?? {}, READ);
  const options = Object.fromEntries(Object.entries(own).filter(([, value]) => value !== undefined));
  if ("bytes" in input) return { ...options, ...fileFeed(input.name, input.bytes) };
  return { ...options, ...(input.name === undefined ? textFeed(input.text) : fileFeed(input.name, input)) };
}

export function pulling(bytes: Uint8Array): Pull {
  let done = 0;
  return (into) => {
    const part = bytes.subarray(done, done + into.length);
    into.set(part);
    done += part.length;
    return part.length;
  };
}

/** Lets `use` pull a body from its start. */
export function withBody<T>(body: Body, use: (pull: Pull) => T): T {
  if (!(body instanceof URL)) return use(pulling(body));
  const files = builtin("fs");
  if (!files || body.protocol !== "file:") throw new TypeError("only Node reads a URL, and only a file: one");
  const file = files.openSync(body, "r");
  try {
    return use((into) => files.readSync(file, into));
  } finally {
    files.closeSync(file);
  }
}
