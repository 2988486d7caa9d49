/** Times each function at one size and at ten times that size, in Node and in Chromium. A benchmark, not a test. */

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { launch, scratch, serve, streamed, walkRows, walks } from "./support.js";

/** A size is a text's notes. A file has five times as many pieces, of 100 notes each. */
const SIZES = [200, 2000];

/**
 * Runs in both, so it uses nothing from outside itself.
 * @param {{ url: string, size: number, texts: string[], rows: string }} input
 */
async function measure({ url, size, texts: [text = "", other = ""], rows }) {
  /** @type {typeof import("pakad")} */
  const pakad = await import(url);
  const [name, bytes] = ["rows.jsonl", new TextEncoder().encode(rows)];
  const lines = (text.match(/(\S+ ){20}/g) ?? []).map((line) => line.trim());
  const html = new TextEncoder().encode(lines.map((line) => `<p><u>G</u> ${line}</p>`).join(""));
  const book = lines.map((line) => `Raag Yaman (Teentaal)\n${line}\n`).join("\n");
  const aliases = Array.from({ length: size / 20 }, (_, at) => ({ name: "Yaman", aliases: [`Our raga ${at}`] }));
  const collection = await pakad.collect({ name, bytes });
  const dialect = "sargam";
  const jobs = {
    read: () => pakad.read(text, { dialect }),
    identify: () => pakad.identify(text, { dialect }),
    check: () => pakad.check(text, { dialect, raga: "Yaman" }),
    align: () => pakad.align(text, other, { dialect }),
    convert: () => pakad.convert("a.html", html),
    readAll: () => pakad.readAll(book, { dialect }),
    identifyAll: () => pakad.identifyAll(book, { dialect }),
    withEntries: () => pakad.withEntries(aliases),
    readFile: () => pakad.readFile(name, bytes),
    identifyFile: () => pakad.identifyFile(name, bytes),
    "identifyFile, streaming": () => pakad.identifyFile(name, bytes, { onPiece() {} }),
    checkFile: () => pakad.checkFile(name, bytes),
    withExamples: () => pakad.withExamples({ name, bytes }),
    collect: () => pakad.collect({ name, bytes }),
    search: () => collection.search("N, R G M P M G R", { edits: 1 }),
    similar: () => collection.similar(0),
    similarTo: () => collection.similarTo(lines.slice(0, 5).join(" "), { dialect }),
    families: () => collection.families(),
    // These have no input that can grow.
    raga: () => pakad.raga("bhoop"),
    ragas: () => pakad.ragas(),
    suggest: () => pakad.suggest("Malkauz"),
    manifest: () => pakad.manifest(),
    compare: () => pakad.compare("Bhupali", "Deshkar"),
  };
  // Where there is a CPU clock, other programs do not disturb the figures.
  const now = () => {
    const { user, system } = globalThis.process?.cpuUsage() ?? { user: 1000 * performance.now(), system: 0 };
    return (user + system) / 1000;
  };
  /** @type {Record<string, number>} */
  const times = {};
  for (const [job, run] of Object.entries(jobs)) {
    // The fastest of some rounds of at least 30 ms, so that building an index or compiling is left out.
    const rounds = [];
    for (const begun = now(); rounds.length < 2 || (rounds.length < 9 && now() - begun < 1000); ) {
      let [calls, start] = [0, now()];
      for (; now() - start < 30; calls++) await run();
      rounds.push((now() - start) / calls);
      if (now() - start > 5000) break;
    }
    times[job] = Math.min(...rounds);
  }
  return times;
}

/** @param {string} runtime @param {string} url @param {(input: Parameters<typeof measure>[0]) => ReturnType<typeof measure>} run */
async function report(runtime, url, run) {
  const times = [];
  for (const size of SIZES) times.push(await run({ url, size, texts: walks(2, size), rows: walkRows(5 * size, 100) }));
  const [small = {}, large = {}] = times;
  for (const [job, once] of Object.entries(small)) {
    const figures = [once, large[job] ?? 0, (large[job] ?? 0) / once].map((figure) => Number(figure.toPrecision(2)));
    console.log(JSON.stringify({ runtime, job, ms: figures[0], ms_at_ten_times: figures[1], ratio: figures[2] }));
  }
}

const node = `Node ${process.versions.node}`;
await report(node, "pakad", measure);
for (const count of [10_000, 100_000]) {
  const path = join(scratch(), "rows.jsonl");
  writeFileSync(path, walkRows(count, 100));
  console.log(JSON.stringify({ runtime: node, job: "identifyFile, streaming from a disk", ...streamed(path) }));
}

const [server, browser] = [await serve(), await launch()];
try {
  const page = await browser.newPage();
  await page.goto(server.url);
  await report(`Chromium ${browser.version()}`, `${server.url}lib/index.js`, (input) => page.evaluate(measure, input));
} finally {
  await browser.close();
  server.stop();
}
