import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  align,
  BuildError,
  check,
  collect,
  convert,
  Identifier,
  identify,
  identifyAll,
  identifyFile,
  manifest,
  ReadError,
  raga,
  read,
  readAll,
  readFile,
  suggest,
  withEntries,
  withExamples,
} from "pakad";
import { actual, expected, INPUT } from "./reference.js";
import {
  CASES,
  COLLECTION,
  caseTexts,
  jsonLines,
  pakadJson,
  ROOT,
  scratch,
  shipped,
  streamed,
  walkRows,
  wordDocument,
  YAMAN,
} from "./support.js";

test("texts get the command line's answers from the small module", async () => {
  // A new process, since a file would bring the full module in.
  const program = `import { identify } from "pakad";
    const compile = WebAssembly.compile;
    WebAssembly.compile = (code) => (console.log(code.length), compile(code));
    for (const text of ${JSON.stringify(caseTexts())}) console.log(JSON.stringify(await identify(text, { top: 1000 })));`;
  const output = execFileSync(process.execPath, ["--input-type=module", "--eval", program], {
    cwd: import.meta.dirname,
    encoding: "utf8",
  });
  const folder = scratch();
  for (const [at, text] of caseTexts().entries()) writeFileSync(join(folder, `${100 + at}.txt`), text);
  const expected = pakadJson("identify", folder, "--top", "1000");
  assert.deepEqual(jsonLines(output), [shipped("core.wasm").length, ...expected]);
});

test("the reference cases and commands get the command line's results", async () => {
  const wanted = expected();
  assert.deepEqual(await actual({ ...INPUT, url: "pakad" }), wanted);
  // The comparison is worth little unless the cases reach every kind of answer.
  const { answers, replies } = wanted;
  for (const field of ["abstained", "other_reading", "assumed"])
    assert.ok(
      answers.some((it) => it[field]),
      field,
    );
  assert.ok(answers.some((answer) => answer.candidates[0].tonic));
  assert.deepEqual(
    ["dialect", "tradition"].map((field) => new Set(answers.map((it) => it[field])).size),
    [10, 3],
  );
  assert.ok(replies.every((reply) => reply.length > 0));
});

test("notes, ragas and the manifest are the command line's", async () => {
  const { pieces } = await readFile(CASES, readFileSync(CASES));
  const named = JSON.stringify(pieces, (key, value) =>
    key === "notes" && value[0]?.name ? value.map((/** @type {any} */ note) => note.name).join(" ") : value,
  );
  assert.deepEqual(JSON.parse(named), pakadJson("read", CASES));
  assert.ok(pieces.every((piece) => piece.notes.every((note) => note.span === null)));
  assert.deepEqual([await raga("mohana", { tradition: "carnatic" })], pakadJson("ragas", "mohana"));
  assert.equal((await raga("bhoop"))?.name, "Bhupali");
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
  await assert.rejects(identifyFile("rows.csv", rows), { name: "ReadError", file: "rows.csv", line: 3, row: 3 });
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

test("a text may hold several pieces, each with its roles and places", async () => {
  const text = `Raag Yaman (Teentaal)\r\n${YAMAN}\r\n\r\nRaag Durga (Jhaptaal)\r\nS R m P D m R D, S R m R S\r\n`;
  await assert.rejects(identify(text), /several pieces/);
  assert.deepEqual(
    (await identifyAll(text)).pieces.map(({ label }) => label),
    ["Yaman", "Durga"],
  );
  const marked = `\ufeff${text}`;
  for (const [source, { pieces }] of /** @type {const} */ ([
    [text, await readAll(text)],
    [marked, await readFile("a.txt", { text: marked })],
  ])) {
    assert.deepEqual(pieces[1]?.roles, [
      { line: 4, role: "title" },
      { line: 5, role: "notes" },
    ]);
    for (const { name, span } of pieces.flatMap(({ notes }) => notes))
      assert.equal(source.slice(span?.start, span?.end), name);
  }
});

test("an unread mark is a notice, or an error if strict; and a column may be named", async () => {
  const text = `${"S R G m P D N S' N D P m G R S -\n".repeat(4)}S R G ¤ P m G R S`;
  assert.deepEqual(
    (await identify(text)).notices.map(({ kind, line }) => [kind, line]),
    [["unread", 5]],
  );
  await assert.rejects(identify(text, { strict: true }), { name: "ReadError", line: 5 });
  const table = Buffer.from(`id,tune\na,"${YAMAN}"\n`);
  await assert.rejects(readFile("a.csv", table), { code: "no_melody_column" });
  assert.equal((await readFile("a.csv", table, { column: "tune" })).pieces.length, 1);
});

test("documents are read as the command line reads them", async () => {
  const html = "<p>Sa <u>Ga</u> Ma <u>Dha</u> <u>Ni</u> <u>Dha</u> Ma <u>Ga</u> Ma <u>Ga</u> Sa</p>";
  const files = { "a.html": Buffer.from(html), "a.docx": wordDocument(html) };
  for (const [name, bytes] of Object.entries(files)) {
    const path = join(scratch(), name);
    writeFileSync(path, bytes);
    const { pieces } = await identifyFile(name, bytes);
    assert.deepEqual([pieces, pieces[0]?.candidates[0].label], [pakadJson("identify", path), "Malkauns"]);
    assert.match((await convert(name, bytes))[0]?.text ?? "", /^Sa G\u0332a\u0332 Ma/);
  }
  await assert.rejects(readFile("a.pdf", Buffer.from("%PDF-1.7")), { code: "unopened", message: /pdftotext/ });
});

test("one's own entries and examples mean what the command line's do", async () => {
  const table = join(scratch(), "mine.toml");
  const entry = {
    ...{ name: "Our Durga", thaat: "Khamaj", currency: "common", aroh: "S G m D N S'", avroh: "S' n D m G S" },
    ...{
      vadi: "G",
      samvadi: "n",
      resting: "S G m",
      forbidden: "r R g M P d",
      phrases: ["G m D n D - m G", "G S n, D, S -"],
    },
  };
  writeFileSync(
    table,
    `[[raga]]\n${Object.entries(entry)
      .map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`)
      .join("")}`,
  );
  const examples = [{ name: "collection.jsonl", bytes: readFileSync(COLLECTION) }, "id: nameless\nS R G P D P G R S"];
  const mine = await (await withExamples(examples)).withEntries(entry);
  assert.deepEqual(mine.examples, { used: 9, unused: ["nameless"] });
  const text = "G m D n D - m G G S n, D, S - G m D N S' n D m G S";
  const expected = pakadJson("identify", "--notes", text, "--add-table", table, "--with", COLLECTION);
  assert.deepEqual([await mine.identify(text)], expected);
  assert.ok(expected[0].candidates.some((/** @type {any} */ { label }) => label === "Our Durga"));
  assert.equal(await raga("Our Durga"), null);
  await assert.rejects(
    withEntries({ ...entry, vadi: "P" }),
    (error) => error instanceof BuildError && /entry 1/.test(error.message),
  );
});

test("a collection is asked by id, by place or with another text", async () => {
  const pieces = await collect({ name: "collection.jsonl", bytes: pathToFileURL(COLLECTION) });
  const { count, matches, summary, svg } = await pieces.search("G R S", { limit: 1, svg: true });
  assert.deepEqual(
    [matches.length, pieces.ids[matches[0]?.piece ?? -1], svg?.slice(0, 4)],
    [1, matches[0]?.id, "<svg"],
  );
  assert.deepEqual(
    [summary, count],
    [pakadJson("search", "G R S", COLLECTION, "--summary"), pakadJson("search", "G R S", COLLECTION).length],
  );
  assert.deepEqual((await pieces.similar(0)).similar[0]?.piece, 1);
  assert.equal((await pieces.similarTo("G R S D, S R G P G D P G R S G P D S' D P G R"))[0]?.similar[0]?.id, "bhupali");
  assert.equal((await pieces.check("yaman-2")).findings[0]?.kind, "foreign");
  assert.deepEqual(
    await pieces.identify("protus"),
    pakadJson("identify", COLLECTION).find(({ id }) => id === "protus"),
  );
  for (const absent of ["absent", 9, -1, 0.5]) await assert.rejects(pieces.similar(absent), RangeError);
  await assert.rejects(pieces.search("what"), ReadError);
  await assert.rejects(collect([]), /no pieces/);
  assert.deepEqual(
    [await check("N, R G m P", { raga: "yaman" })],
    pakadJson("check", "--notes", "N, R G m P", "--raga", "yaman"),
  );
  assert.equal((await align("S R G m P D n D P", "S R G m P D N D P")).edits, 1);
});

test("a stream gives each entry once and in order, though artifacts are fetched on the way", async () => {
  const rows = `{"notation": "%%%"}\n{"id": "empty", "notation": ""}\n${readFileSync(COLLECTION, "utf8")}`;
  /** @type {unknown[]} */
  const seen = [];
  const batch = await new Identifier().identifyFile("rows.jsonl", Buffer.from(rows), {
    onPiece: ({ id }) => seen.push(id),
    onSkip: ({ id }) => seen.push(id),
    onError: ({ row }) => seen.push(row),
  });
  assert.deepEqual(seen, [1, "empty", ...pakadJson("read", COLLECTION).map(({ id }) => id)]);
  assert.deepEqual([batch.pieces, batch.skipped], [[], { "no melody": 1 }]);
  const onPiece = () => assert.fail("stop");
  await assert.rejects(identifyFile("rows.jsonl", readFileSync(COLLECTION), { onPiece }), /stop/);
  assert.equal((await identify(YAMAN)).candidates[0].label, "Yaman");
});

test("100,000 pieces are streamed within 150 MB", (t) => {
  const path = join(scratch(), "rows.jsonl");
  writeFileSync(path, walkRows(100_000, 16));
  const { pieces, peak_mb } = streamed(path);
  t.diagnostic(`${peak_mb} MB`);
  assert.ok(pieces === 100_000 && peak_mb <= 150, `${pieces} pieces in ${peak_mb} MB`);
});
