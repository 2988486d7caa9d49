/** The page with files. */

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { CHANT, COLLECTION, chantCorpus, pakad, pakadJson, scratch, walkRows, wordDocument, YAMAN } from "./support.js";
import { visit } from "./visit.js";

const MALKAUNS = "D4 F4 G4 Bb4 C5 Bb4 G4 F4 G4 F4 D4 C4 Bb3 C4 D4 G4 F4 G4 F4 D4";
const collection = { "collection.jsonl": readFileSync(COLLECTION) };

/** A MIDI file that plays these keys, and says nothing of Sa. @param {number[]} keys */
function midi(keys) {
  const track = [...keys.flatMap((key) => [0, 0x90, key, 90, 96, 0x80, key, 0]), 0, 0xff, 0x2f, 0];
  const header = [...Buffer.from("MThd"), 0, 0, 0, 6, 0, 0, 0, 1, 0, 96];
  return Buffer.from([...header, ...Buffer.from("MTrk"), 0, 0, 0, track.length, ...track]);
}

test("every bad or empty row is named by its row and title", async (t) => {
  const { open, texts } = await visit(t);
  const bad = Array.from({ length: 8 }, (_, at) => `Bad ${at},"Sthayi\nS R G m\nS R ¤ m P"\n`);
  await open({ "class.csv": `title,notation\nGood,"Sthayi\n${YAMAN}"\n${bad.join("")}Empty,\n` });
  const listed = await texts(".losses li");
  assert.deepEqual(
    listed.map((text) => /^Row \d+ \(".*?"\)/.exec(text)?.[0]),
    [...bad.map((_, at) => `Row ${at + 3} ("Bad ${at}")`), 'Row 11 ("Empty")'],
  );
  assert.doesNotMatch(listed.join(), /\d:\d/);
});

test("Identify and the options keep to the file and to its chosen piece", async (t) => {
  const { page, identify, open, press, set, settled, verdict } = await visit(t);
  await identify(CHANT);
  await open(collection);
  await press("Identify");
  assert.equal(await verdict(), "Yaman");
  await page.getByLabel("9 pieces").selectOption({ label: "Five notes → Bhupali" });
  await settled();
  await set("Sa is on", "C");
  assert.equal(await verdict(), "Bhupali");
  await press("Close");
  assert.equal(await verdict(), "Mode 1");
});

test("Sa is searched for in a MIDI file, and a Sa that was set is plain to see and does not reach the next file", async (t) => {
  const { page, open, set, texts, verdict } = await visit(t);
  await open({ "tune.mid": midi([62, 65, 67, 70, 72, 70, 67, 65, 67, 65, 62, 60, 58, 60, 62]) });
  assert.deepEqual(await texts(".error"), []);
  assert.match((await texts(".remark")).join(), /Sa was not given, so it was searched for/);
  await set("Sa is on", "F#");
  assert.match((await texts(".settings")).join(), /Sa is on: F#/);
  await open({ "next.txt": MALKAUNS });
  assert.deepEqual(
    [await page.getByLabel("Sa is on").inputValue(), await texts(".settings"), await verdict()],
    ["", [], "Malkauns"],
  );
});

test("a Word document shows its text, with its underlines read", async (t) => {
  const { open, texts, verdict } = await visit(t);
  await open({
    "a.docx": wordDocument("Sa <u>Ga</u> Ma <u>Dha</u> <u>Ni</u> <u>Dha</u> Ma <u>Ga</u> Ma <u>Ga</u> Sa"),
  });
  assert.deepEqual([await texts(".file"), await texts(".role"), await verdict()], [["a.docx"], ["notes"], "Malkauns"]);
  await open({ "a.pdf": "%PDF-1.7" });
  assert.match((await texts(".error")).join(), /A PDF is not read/);
});

test("all dropped files are read, and their text stays text", async (t) => {
  const { page, identify, settled, texts } = await visit(t);
  const markup = "&amp;<i>x</i>";
  const files = [
    [`${markup}.csv`, `title,raga,notation\n${markup},${markup},S R G P D P G R S\n${markup},,1---%\n`],
    ["second.txt", YAMAN],
  ];
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const [name = "", content = ""] of files) transfer.items.add(new File([content], name));
    return transfer;
  }, files);
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await settled();
  assert.deepEqual([await texts(".file"), await texts(".title")], [[`${markup}.csv, second.txt`], [markup]]);
  assert.equal((await page.locator("#batch option").allTextContents())[1], "second.txt → Yaman");
  assert.equal(await page.locator("i").count(), 0);
  await identify(`title: ${markup}\nraga: ${markup}\n${YAMAN}`);
  assert.deepEqual([await texts(".file"), await texts(".title"), await page.locator("i").count()], [[], [markup], 0]);
});

test("a dropped folder gives all its files but the hidden ones", async (t) => {
  const { page, texts } = await visit(t);
  const folder = scratch();
  mkdirSync(join(folder, "inner"));
  for (const name of ["a.txt", "inner/b.txt", ".hidden"]) writeFileSync(join(folder, name), YAMAN);
  const mouse = await page.context().newCDPSession(page);
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"])) {
    await mouse.send("Input.dispatchDragEvent", { type, x: 50, y: 50, data });
  }
  await page.getByLabel("2 pieces").waitFor();
  assert.deepEqual(await texts(".file"), ["a.txt, b.txt"]);
});

test("the CSV has the command line's rows for every piece, listed or not, and runs no formula", async (t) => {
  const { page, open, press } = await visit(t);
  const titles = ["=1+1", " @SUM(A1)", '-2, "so"', "राग"];
  const rows =
    titles.map((title) => `${JSON.stringify({ id: `+${title.length}`, title, notation: YAMAN })}\n`).join("") +
    walkRows(510, 20);
  await open({ "rows.jsonl": rows });
  assert.ok(await page.getByLabel("The first 500 pieces").isVisible());
  const [download] = await Promise.all([page.waitForEvent("download"), press("Download CSV")]);
  const lines = readFileSync(await download.path(), "utf8")
    .replace(/^\ufeff/, "")
    .trim()
    .split("\r\n");
  const path = join(scratch(), "rows.jsonl");
  writeFileSync(path, rows);
  // The command line adds the source's own columns at the end. The last digit of a probability may round either way.
  const rounded = (/** @type {string} */ line) => line.replace(/\b[01]\.\d{4}\b/g, "P");
  const theirs = pakad("identify", "--csv", path).trim().split("\n");
  assert.equal(lines.length, 515);
  for (const [at, line] of lines.entries())
    assert.ok(rounded(theirs[at] ?? "").startsWith(rounded(line)), `${line}\n${theirs[at]}`);
  assert.match(lines[1] ?? "", /^'\+4,'=1\+1,/);
});

test("one's own files and artifacts change the answer as on the command line, until they are put away", async (t) => {
  const { identify, open, page, press, texts } = await visit(t);
  const text = "G R S D, S R G P G P D P G R G P D S' D P G";
  const shown = async () => (await texts(".candidates .probability"))[0];
  const first = (/** @type {string[]} */ ...words) =>
    `${(100 * pakadJson("identify", "--notes", ...words)[0].candidates[0].probability).toFixed(1)}%`;
  await identify(text);
  const before = await shown();
  await page.locator("#own-part summary").press("Enter");
  await open({ ...collection, "nameless.txt": YAMAN }, "#own-files");
  assert.match((await texts("#own")).join(), /Learning from 9 pieces.*Not used.*nameless/);
  assert.equal(await shown(), first(text, "--with", COLLECTION));
  assert.notEqual(await shown(), before);
  await press("Stop using them");
  assert.equal(await shown(), before);

  const artifact = chantCorpus(scratch());
  await identify(CHANT);
  await open({ "broken.pakad": "no artifact" }, "#own-files");
  assert.match((await texts("#own .error")).join(), /The corpus could not be loaded/);
  await open({ "mine.pakad": readFileSync(artifact) });
  assert.equal(await shown(), first(CHANT, "--corpus", artifact));
});
