import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

export const ROOT = resolve(import.meta.dirname, "../../..");
export const CASES = join(ROOT, "bindings/reference/cases.jsonl");
export const YAMAN = "N, R G - M D N - D P M R G - R N, R S";

const RELEASE = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "release");

/** @param {string} text */
const jsonLines = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** Runs the command line, which `cargo build --release` makes. @param {string[]} words */
const pakad = (...words) => execFileSync(join(RELEASE, "pakad"), words, { encoding: "utf8", stdio: "pipe" });

/** @param {string[]} words */
export const pakadJson = (...words) => jsonLines(pakad(...words, "--json"));

/** Each reference case as one text, with its fields as headers. */
export const caseTexts = () =>
  jsonLines(readFileSync(CASES, "utf8")).map(({ notation, volpiano, ...fields }) =>
    [...Object.entries(fields).map(([key, value]) => `${key}: ${value}`), notation ?? volpiano].join("\n"),
  );

/** A folder outside the checkout, which lasts as long as the process. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "pakad-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Builds `chant.pakad` in a folder, and returns its path. @param {string} folder */
export function chantCorpus(folder) {
  const [source, path] = [join(folder, "chants.csv"), join(folder, "chant.pakad")];
  writeFileSync(source, "mode,volpiano\n1,1---d--f--g--h--g--f--e--d---4\n8,1---g--h--k--k--j--h--g--g---4\n");
  pakad("build-corpus", "--public", source, "--out", path);
  return path;
}

/** Starts the Chromium that CHROMIUM names, or else the one on PATH. */
export function launch() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error("chromium is missing: install it, or set CHROMIUM to its path");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Starts `cargo xtask page`, which builds the package too. */
export async function servePage() {
  const server = spawn(join(RELEASE, "xtask"), ["page", "--port", "0"], { stdio: ["ignore", "pipe", "inherit"] });
  const [line] = await Promise.race([once(createInterface(server.stdout), "line"), once(server, "exit")]);
  const url = /http:\S+/.exec(line)?.[0];
  if (!url) throw new Error("the page's server did not start");
  return { url, stop: () => server.kill() };
}
