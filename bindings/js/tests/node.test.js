import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import {
  Identifier,
  identify,
  identifyFile,
  LoadError,
  manifest,
  ReadError,
  raga,
  read,
  readFile,
  suggest,
} from "pakad";
import { CASES, caseTexts, chantCorpus, pakadJson, ROOT, scratch, YAMAN } from "./support.js";

const corpus = readFileSync(new URL(import.meta.resolve("pakad/ragas.pakad")));
const wasm = readFileSync(new URL(import.meta.resolve("pakad/pakad.wasm")));

test("the reference cases get the command line's answers, as a file and as texts", async () => {
  const expected = pakadJson("identify", CASES, "--top", "1000");
  assert.deepEqual(await identifyFile(CASES, readFileSync(CASES), { top: 1000 }), { pieces: expected, skipped: {} });
  assert.deepEqual(await Promise.all(caseTexts().map((text) => identify(text, { top: 1000 }))), expected);
  // The comparison is worth little unless the cases reach every kind of answer.
  assert.ok(expected.some((answer) => answer.abstained) && expected.some((answer) => answer.other_reading));
  assert.ok(expected.some((answer) => answer.candidates[0].tonic));
  assert.equal(new Set(expected.map((answer) => answer.dialect)).size, 8);
});

test("notes, ragas and the manifest are the command line's", async () => {
  const { pieces } = await readFile(CASES, readFileSync(CASES));
  assert.deepEqual(
    pieces.map(({ id, dialect, notes }) => [id, dialect, notes.map((note) => note.name).join(" ")]),
    pakadJson("read", CASES).map(({ id, dialect, notes }) => [id, dialect, notes]),
  );
  assert.ok(pieces.every((piece) => piece.notes.every((note) => note.span === null)));
  assert.deepEqual([await raga("bhoop")], pakadJson("ragas", "bhoop"));
  assert.deepEqual([await manifest()], pakadJson("inspect"));
  assert.equal(await raga("Bageshwarri Kanadaa X"), null);
  assert.ok((await suggest("Malkauz")).includes("Malkauns"));
});

test("options mean what the command line's flags mean", async () => {
  const western = "D4 E4 F#4 A4 B4 D5 B4 A4 F#4 E4 F#4 D4";
  const flags = ["--tradition", "raga", "--tonic", "D4"];
  assert.deepEqual(
    [await identify(western, { tradition: "raga", tonic: "D4", dialect: undefined })],
    pakadJson("identify", "--notes", western, ...flags),
  );
  assert.equal((await read("S M P", { dialect: "sargam-m" })).notes[1]?.name, "m");
  assert.equal((await read("1---ij---4", { flatScope: "ignore" })).notes[0]?.name, "B4");
});

test("spans count UTF-16 code units", async () => {
  for (const title of ["", "é", "राग", "🎵🎵", "\ud800"]) {
    for (const written of [
      ["N,", "R", "G", "S'"],
      ["सा", "रे॒", "ग", "सां"],
    ]) {
      const text = `\ufeffcomment: ${title}\r\n${written.join(" ")}`;
      const { notes } = await read(text);
      assert.deepEqual(
        notes.map(({ span }) => span && text.slice(span.start, span.end)),
        written,
      );
    }
  }
});

test("bad notation is an exception with its place", async () => {
  const error = await identify("title: 🎵\n1---f--g--%--h---4").catch((error) => error);
  assert.ok(error instanceof ReadError && error instanceof Error);
  assert.deepEqual([error.file, error.line, error.column, error.text], [null, 2, 11, "%"]);
  assert.match(error.message, /^2:11: /);
  await assert.rejects(identify(""), { name: "ReadError", message: /no notes/ });
  await assert.rejects(read("S ".repeat(3 << 20)), ReadError);
});

test("bad arguments are refused by name", async () => {
  /** @type {[any, any, RegExp][]} */
  const calls = [
    [undefined, {}, /a string was expected/],
    [YAMAN, { dialet: "sargam" }, /unknown option dialet/],
    [YAMAN, { dialect: "abc" }, /unknown dialect "abc"/],
    [YAMAN, { tonic: 60 }, /tonic must be a string/],
    [YAMAN, { top: 0 }, /top must be a whole number/],
    [YAMAN, 3, /options must be an object/],
  ];
  for (const [text, options, message] of calls) await assert.rejects(identify(text, options), message);
  await assert.rejects(readFile("a.txt", /** @type {any} */ (YAMAN)), TypeError);
  await assert.rejects(readFile("a.txt", new ArrayBuffer(257 << 20)), /256 MiB at most/);
});

test("a bad row is thrown unless onError takes it, and skips are counted", async () => {
  const rows = Buffer.from("id,volpiano\na,1---f--g--h---4\nb,1---f--%---4\nc,\nd,1---d--f--d---4\n");
  await assert.rejects(identifyFile("rows.csv", rows), { name: "ReadError", file: "rows.csv", line: 3 });
  /** @type {ReadError[]} */
  const errors = [];
  const { pieces, skipped } = await identifyFile("rows.csv", rows, { onError: (error) => errors.push(error) });
  assert.deepEqual([pieces.map(({ id }) => id), skipped, errors.length], [["a", "d"], { "no melody": 1 }, 1]);
  assert.equal((await readFile("rows.csv", rows, { limit: 1 })).pieces.length, 1);
});

test("a MIDI file is read from a view into a larger buffer", async () => {
  const path = join(ROOT, "tests/fuzz/seeds/midi/tune");
  const view = Buffer.concat([Buffer.from("junk"), readFileSync(path)]).subarray(4);
  const { pieces } = await identifyFile("tune", view, { tonic: "unknown" });
  assert.deepEqual(pieces, pakadJson("identify", path, "--tonic", "unknown"));
});

test("a file's encodings are read as the command line reads them", async () => {
  const path = join(scratch(), "piece.txt");
  const text = `\ufefftitle: 🎵\r\nसा रे॒ ग म॑ प ध॒ नि सां`;
  for (const bytes of [Buffer.from(text), Buffer.from(text, "utf16le"), Buffer.from(text, "utf16le").swap16()]) {
    writeFileSync(path, bytes);
    assert.deepEqual((await identifyFile("piece.txt", bytes)).pieces, pakadJson("identify", path));
    await assert.rejects(readFile(path, bytes.subarray(0, -1)), /not UTF-8 text/);
  }
});

test("any text gives an answer or a ReadError", async () => {
  const parts = [..."SrRgGmMPdDnN,'-|{}() \n1fghk:%", "सा", "🎵", "\udc00", "---", "Sa", "C4"];
  let seed = 1;
  const below = (/** @type {number} */ limit) => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  let answered = 0;
  for (let round = 0; round < 2000; round++) {
    const variety = 1 + below(parts.length);
    const text = Array.from({ length: below(30) }, () => parts[below(variety)]).join("");
    const outcome = await identify(text).catch((error) => error);
    assert.ok(outcome instanceof ReadError || outcome.candidates?.length === 5, JSON.stringify(text));
    if (outcome instanceof ReadError) continue;
    answered++;
    const { notes } = await read(text);
    assert.ok(
      notes.every(({ span }) => span && span.start <= span.end && span.end <= text.length),
      JSON.stringify(text),
    );
  }
  assert.ok(answered > 200);
});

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

test("an instance that traps is replaced", async (t) => {
  const respond = () => {
    throw new WebAssembly.RuntimeError("unreachable");
  };
  const exports = { memory: new WebAssembly.Memory({ initial: 1 }), resize: () => 0, respond };
  t.mock.method(WebAssembly, "instantiate", async () => ({ instance: { exports } }), { times: 1 });
  const identifier = new Identifier();
  await assert.rejects(identifier.read(YAMAN), WebAssembly.RuntimeError);
  assert.deepEqual(await identifier.identify(YAMAN), await identify(YAMAN));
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

test("the module and the corpus are within 300 KB and 100 KB, gzipped", (t) => {
  const lib = new URL(".", import.meta.resolve("pakad"));
  const gzipped = (/** @type {string} */ name) => gzipSync(readFileSync(new URL(name, lib)), { level: 9 }).length;
  const code = readdirSync(lib).filter((name) => /\.(js|wasm)$/.test(name));
  const sizes = { module: code.reduce((sum, name) => sum + gzipped(name), 0), corpus: gzipped("ragas.pakad") };
  t.diagnostic(JSON.stringify(sizes));
  assert.ok(sizes.module <= 300_000 && sizes.corpus <= 100_000, JSON.stringify(sizes));
});
