import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, extname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = resolve(import.meta.dirname, "../../..");
export const CASES = join(ROOT, "bindings/reference/cases.jsonl");
export const COLLECTION = join(ROOT, "bindings/reference/collection.jsonl");
export const YAMAN = "N, R G - M D N - D P M R G - R N, R S";
export const CARNATIC = "G3 , P , D2 P G3 R2 | S R2 G3 R2 S D2. S , || G3 P D2 S' D2 P G3 P | D2 P G3 R2 G3 R2 S , ||";
export const CHANT = "1---c--d---dh-ij--h---h--hg--f---gh--h---g--fe--fg---fe--d--d---4";

/** One of the package's own files. @param {string} name */
export const shipped = (name) => readFileSync(new URL(import.meta.resolve(`pakad/${name}`)));

export const PROGRAMS = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", process.env.PAKAD_PROFILE ?? "release");

/** @param {string} text */
export const jsonLines = (text) =>
  text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** Runs the command line, which `cargo build --release` makes. @param {string[]} words */
export const pakad = (...words) =>
  execFileSync(join(PROGRAMS, "pakad"), words, { encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });

/** @param {string[]} words */
export const pakadJson = (...words) => jsonLines(pakad(...words, "--json"));

/** Each reference case as one text, with its fields as headers. */
export const caseTexts = () =>
  jsonLines(readFileSync(CASES, "utf8")).map(({ notation, volpiano, ...fields }) =>
    [...Object.entries(fields).map(([key, value]) => `${key}: ${value}`), notation ?? volpiano].join("\n"),
  );

const SCRATCH = mkdtempSync(join(tmpdir(), "pakad-"));
process.on("exit", () => rmSync(SCRATCH, { recursive: true, force: true }));

/** A new folder outside the checkout, which lasts as long as the process. */
export const scratch = () => mkdtempSync(join(SCRATCH, "test-"));

/** Builds `chant.pakad` in a folder, and returns its path. @param {string} folder */
export function chantCorpus(folder) {
  const [source, path] = [join(folder, "chants.csv"), join(folder, "chant.pakad")];
  writeFileSync(source, "mode,volpiano\n1,1---d--f--g--h--g--f--e--d---4\n8,1---g--h--k--k--j--h--g--g---4\n");
  pakad("build-corpus", "--public", source, "--out", path);
  return path;
}

/** A Word file of one paragraph, from HTML with no tags but `p` and `u`. @param {string} html */
export function wordDocument(html) {
  const run = (/** @type {string} */ text, /** @type {number} */ at) =>
    `<w:r>${at % 2 ? '<w:rPr><w:u w:val="single"/></w:rPr>' : ""}<w:t xml:space="preserve">${text}</w:t></w:r>`;
  const runs = html
    .replace(/<\/?p>/g, "")
    .split(/<\/?u>/)
    .map(run)
    .join("");
  const namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
  const folder = scratch();
  mkdirSync(join(folder, "word"));
  writeFileSync(
    join(folder, "word/document.xml"),
    `<w:document xmlns:w="${namespace}"><w:body><w:p>${runs}</w:p></w:body></w:document>`,
  );
  execFileSync("python3", ["-m", "zipfile", "-c", "a.docx", "word"], { cwd: folder });
  return readFileSync(join(folder, "a.docx"));
}

/** Starts the Chromium that CHROMIUM names, or else the one on PATH. */
export function launch() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error("chromium is missing: install it, or set CHROMIUM to its path");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Serves a folder on loopback. By default that is the page, as `cargo xtask dist` or `cargo xtask page` last built it. */
export async function serve(folder = resolve(import.meta.dirname, "../build")) {
  /** @type {Record<string, string>} */
  const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
  const server = createServer((request, response) => {
    const path = join(folder, new URL(request.url ?? "", "http://localhost").pathname.replace(/\/$/, "/index.html"));
    if (!existsSync(path)) return response.writeHead(404).end();
    response
      .writeHead(200, { "content-type": types[extname(path)] ?? "application/octet-stream" })
      .end(readFileSync(path));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${port}/`, stop: () => server.close().closeAllConnections() };
}

/** Seeded walks on a few scales, one text for each piece. @param {number} count @param {number} notes */
export function walks(count, notes) {
  const scales = ["N, S R G M P D N S'", "n, S r g m P d n S'", "n, S R g m P D n S'", "D, S R G P D S'"];
  let seed = 1;
  return Array.from({ length: count }, (_, piece) => {
    const scale = (scales[piece % scales.length] ?? "").split(" ");
    let at = 1;
    const step = () => {
      seed = (seed * 48271) % 2147483647;
      at = Math.min(Math.max(at + (seed % 5) - 2, 0), scale.length - 1);
      return scale[at];
    };
    return Array.from({ length: notes }, step).join(" ");
  });
}

/** Those walks as a JSON Lines file. @param {number} count @param {number} notes */
export function walkRows(count, notes) {
  const ragas = ["Yaman", "Bhairavi", "Kafi", "Bhupali"];
  return walks(count, notes)
    .map((notation, at) => `${JSON.stringify({ id: `p${at}`, raga: ragas[at % 4], dialect: "sargam", notation })}\n`)
    .join("");
}

/** Streams a file through `identifyFile` in a new process, and gives that process's peak memory. @param {string} path */
export function streamed(path) {
  const program = `import { identifyFile } from "pakad";
    let pieces = 0;
    await identifyFile("rows.jsonl", new URL(${JSON.stringify(pathToFileURL(path))}), { onPiece: () => pieces++ });
    console.log(JSON.stringify({ pieces, peak_mb: Math.round((process.resourceUsage().maxRSS * 1024) / 1e6) }));`;
  const output = execFileSync(process.execPath, ["--input-type=module", "--eval", program], {
    cwd: import.meta.dirname,
  });
  return JSON.parse(String(output));
}
