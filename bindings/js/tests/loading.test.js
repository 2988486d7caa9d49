/** What is fetched, when, and what happens if that fails. */

import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { Identifier, identify, LoadError, manifest } from "pakad";
import { CARNATIC, CHANT, chantCorpus, pakadJson, scratch, shipped, YAMAN } from "./support.js";

const [corpus, wasm] = [shipped("ragas.pakad"), shipped("pakad.wasm")];

test("the corpus is fetched once, at the first identification, and a failure is retried", async (t) => {
  const replies = [{ status: 503 }, { status: 200, body: "<!doctype html>" }, { status: 200, body: corpus }];
  let requests = 0;
  const server = createServer((_, response) => {
    const { status = 500, body } = replies[requests++] ?? {};
    response.writeHead(status).end(body);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", () => listening(null)));
  t.after(() => server.close());
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const identifier = new Identifier(`http://127.0.0.1:${port}/ragas.pakad`);

  await identifier.read(YAMAN);
  assert.equal(requests, 0);
  await assert.rejects(identifier.identify(YAMAN), { name: "LoadError", message: /corpus .* answered 503/ });
  await assert.rejects(identifier.identify(YAMAN), LoadError);
  const answers = await Promise.all([identifier.identify(YAMAN), identifier.identify(YAMAN)]);
  assert.deepEqual(answers, [await identify(YAMAN), await identifier.identify(YAMAN)]);
  assert.equal(requests, 3);
});

test("a damaged corpus or module is a LoadError that says which", async () => {
  await assert.rejects(new Identifier(corpus.subarray(0, 1000)).manifest(), {
    name: "LoadError",
    message: /truncated/,
  });
  await assert.rejects(new Identifier(corpus, corpus).read(YAMAN), {
    name: "LoadError",
    message: /WebAssembly module/,
  });
});

test("an instance that traps is replaced, and the core's work goes to the full module", async (t) => {
  const respond = () => {
    throw new WebAssembly.RuntimeError("unreachable");
  };
  const trap = () => t.mock.method(WebAssembly, "instantiate", async () => ({ exports: { respond } }), { times: 1 });
  const expected = await identify(YAMAN);
  trap();
  assert.deepEqual(await new Identifier().identify(YAMAN), expected);
  const full = new Identifier(undefined, wasm);
  trap();
  await assert.rejects(full.read(YAMAN), WebAssembly.RuntimeError);
  assert.deepEqual(await full.identify(YAMAN), expected);
});

test("an app's own corpus may be a path, a URL, bytes or a function", async () => {
  const path = chantCorpus(scratch());
  const chant = "1---f--g--h--g---f--e--d---4";
  const expected = pakadJson("identify", "--corpus", path, "--notes", chant);
  const bytes = new Uint8Array(readFileSync(path));
  for (const source of [path, pathToFileURL(path), bytes, bytes.buffer, async () => new Response(bytes)]) {
    const identifier = new Identifier(source, wasm);
    assert.deepEqual([await identifier.identify(chant)], expected);
    await assert.rejects(identifier.identify(YAMAN), /the corpus is of chant/);
  }
  assert.equal((await manifest()).tradition, "raga");
});

test("with one's own ragas, chant is answered by the shipped model, and Carnatic by nothing", async () => {
  const path = fileURLToPath(import.meta.resolve("pakad/ragas.pakad"));
  const identifier = new Identifier(path);
  assert.deepEqual([await identifier.identify(CHANT)], pakadJson("identify", "--corpus", path, "--notes", CHANT));
  assert.deepEqual(await identifier.identify(CHANT), await identify(CHANT));
  await assert.rejects(identifier.identify(CARNATIC), { name: "ReadError", code: "no_corpus" });
  const both = new Identifier([corpus, shipped("carnatic.pakad")]);
  assert.deepEqual(await both.identify(CARNATIC), await identify(CARNATIC));
  const twice = new Identifier([corpus, corpus]);
  for (const _ of [1, 2]) await assert.rejects(twice.identify(YAMAN), /two artifacts are of one tradition/);
});

test("each shipped file is fetched once, and only when it is needed", async () => {
  // A copy of the package that has fetched nothing yet.
  const folder = scratch();
  cpSync(new URL(".", import.meta.resolve("pakad")), folder, {
    recursive: true,
    filter: (path) => !/\.(wasm|pakad)$/.test(path),
  });
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  /** @type {typeof import("pakad")} */
  const fresh = await import(pathToFileURL(join(folder, "index.js")).href);
  await assert.rejects(fresh.read(YAMAN), {
    name: "LoadError",
    message: /Serve pakad\/core.wasm, and say where with loadFrom/,
  });
  /** @type {string[]} */
  const fetched = [];
  fresh.loadFrom((name) => {
    fetched.push(name);
    return shipped(name);
  });
  const news = async (/** @type {Promise<unknown>[]} */ ...calls) => (await Promise.all(calls)) && fetched.splice(0);
  assert.deepEqual(await news(fresh.read(CARNATIC)), ["core.wasm"]);
  assert.deepEqual(await news(fresh.identify(CHANT), fresh.identify(CHANT)), ["chant.pakad"]);
  assert.deepEqual(await news(fresh.identify(YAMAN), fresh.raga("Yaman")), ["ragas.pakad"]);
  assert.deepEqual(
    await news(fresh.identifyFile("a.txt", Buffer.from(YAMAN)), fresh.identify(CHANT), fresh.collect(YAMAN)),
    ["pakad.wasm"],
  );
  assert.deepEqual(await news(fresh.identify(CARNATIC)), ["carnatic.pakad"]);
});

test("an artifact that needs more than the core still answers as the command line does", async () => {
  const fixture = (/** @type {string} */ name) =>
    fileURLToPath(new URL(`../../../tests/fixtures/${name}.pakad`, import.meta.url));
  for (const { path, text } of [
    { path: fixture("raga-1"), text: YAMAN },
    { path: fixture("chant-1"), text: CHANT },
    { path: fixture("chant-2"), text: CHANT },
  ]) {
    const [expected] = pakadJson("identify", "--corpus", path, text);
    assert.deepEqual((await new Identifier(readFileSync(path)).identify(text)).candidates, expected.candidates);
  }
});
