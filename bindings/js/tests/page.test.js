/** Typing, pasting and reading the answer. */

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { actual, expected, INPUT } from "./reference.js";
import { CARNATIC, CHANT, PROGRAMS, pakadJson, scratch, YAMAN } from "./support.js";
import { browser, PHONE, server, visit } from "./visit.js";

const built = new URL("../build/", import.meta.url);

test("Chromium gives the command line's results for the reference cases and commands", async (t) => {
  const { page } = await visit(t);
  assert.deepEqual(await page.evaluate(actual, { ...INPUT, url: `${server.url}lib/index.js` }), expected());
});

test("a first Hindustani answer needs at most 500 KB gzipped, and other artifacts wait for their pieces", async (t) => {
  const { page, box, requests, identify, verdict } = await visit(t);
  const fetched = () => requests.filter((url) => url.startsWith("lib/")).map((url) => url.replace("lib/pakad/", ""));
  assert.deepEqual(fetched(), []);
  await box.pressSequentially("S R G P D P G R S");
  await page.locator(".verdict").waitFor();
  await identify(YAMAN);
  assert.deepEqual([await verdict(), fetched()], ["Yaman", ["core.wasm", "ragas.pakad"]]);
  const files = new Set([...requests.map((url) => url || "index.html"), "page/icon.svg"]);
  const sizes = Array.from(
    files,
    (name) => /** @type {const} */ ([name, gzipSync(readFileSync(new URL(name, built))).length]),
  );
  const total = sizes.reduce((sum, [, size]) => sum + size, 0);
  t.diagnostic(JSON.stringify({ ...Object.fromEntries(sizes), total }));
  assert.ok(total <= 500_000, `${total} bytes`);
  await identify(CHANT);
  assert.deepEqual([await verdict(), fetched().slice(2)], ["Mode 1", ["chant.pakad"]]);
  await identify(CARNATIC);
  assert.deepEqual([await verdict(), fetched().slice(3)], ["Mohanam", ["carnatic.pakad"]]);
});

test("the page shows the command line's candidates, evidence and raga facts", async (t) => {
  const { identify, press, texts } = await visit(t);
  const text = "title: 🎵 राग\nS n, D, n, S m - g m D n D m P D\nAntara:\ng m g R S n, D, r S m D n S' n D m g R S";
  await identify(text);
  const [{ candidates, evidence }] = pakadJson("identify", "--notes", text);
  const [{ notes }] = pakadJson("read", "--notes", text);
  assert.deepEqual(
    await texts(".candidates b"),
    candidates.map((/** @type {any} */ { label }) => label),
  );
  const [shown = ""] = await texts(".probability");
  assert.ok(Math.abs(Number(shown.replace(/[>%]/g, "")) - 100 * candidates[0].probability) <= 0.1, shown);
  assert.deepEqual(await texts(".notation .text"), text.split("\n"));
  assert.equal((await texts("pre.notes"))[0]?.replace("\n", " "), notes);
  assert.deepEqual([await texts(".notation .foreign"), await texts(".notes .foreign")], [["r"], ["r"]]);
  const names = (/** @type {string[]} */ marks) => marks.join(" ").match(/[a-zA-Z][,']*/g);
  const inPhrase = (/** @type {string} */ _, /** @type {number} */ at) =>
    evidence.phrases.some((/** @type {any} */ { notes }) => notes.start <= at && at < notes.end);
  assert.deepEqual(names(await texts(".notation .phrase")), notes.split(" ").filter(inPhrase));
  const [{ aroh, avroh, phrases }] = pakadJson("ragas", candidates[0].label);
  assert.deepEqual(await texts(".candidates details[open] button"), [aroh, avroh, ...phrases]);
  const { phrase } = evidence.phrases[0];
  await press(phrase);
  evidence.phrases = evidence.phrases.filter((/** @type {any} */ match) => match.phrase === phrase);
  assert.deepEqual(names(await texts(".notes .phrase")), notes.split(" ").filter(inPhrase));
});

test("each line's role is shown in the text, typed or opened, piece by piece", async (t) => {
  const { page, identify, open, settled, texts } = await visit(t);
  const lines = [
    "Raag Durga (Teentaal)",
    "Aroh: S R m P D S'",
    "Sthayi",
    "x       2       0       3",
    "m P D m | R R S D, | S R m P | D m R S",
    "sa khi mo ri | ru ma jhu ma | ba da ra ga | ra je ba re",
  ];
  const text = [...lines, "", "Raag Yaman (Ektaal)", YAMAN].join("\r\n");
  for (const give of [() => identify(text), () => open({ "a.txt": Buffer.from(`\ufeff${text}`, "utf16le") })]) {
    await give();
    assert.deepEqual(await texts(".notation .role"), ["title", "theory", "section", "tala", "notes", "lyrics"]);
    assert.deepEqual(await texts(".notation .text"), lines);
    await page.getByLabel("2 pieces").selectOption({ index: 1 });
    await settled();
    assert.deepEqual([await texts(".notation .number"), await texts(".is-notes .text")], [["8", "9"], [YAMAN]]);
  }
});

test("with a Sa that was found, notes and foreign notes are named from it", async (t) => {
  const { identify, texts, verdict } = await visit(t);
  const malkauns = "D4 F4 G4 Bb4 C5 Bb4 G4 F4 G4 F4 D4 C4 Bb3 C4 D4 G4 G4 F4 G4 Bb4 C5 D5 C5 Bb4 G4 F4 G4 F4 D4";
  await identify(`${malkauns} Bb3 C4 D4 G4 Eb4 D4 ${malkauns}`);
  assert.equal(await verdict(), "Malkauns");
  assert.match((await texts(".remark")).join(), /with Sa on D\./);
  assert.match((await texts("pre.notes")).join(), /^S g m d n d m/);
  assert.deepEqual([await texts(".notation .foreign"), await texts(".key .foreign")], [["Eb4"], ["r"]]);
});

test("underlines are read from the clipboard's HTML", async (t) => {
  const { box, settled, verdict } = await visit(t);
  const site = await browser.newPage();
  t.after(() => site.close());
  const paste = async (/** @type {string} */ html) => {
    await site.setContent(html);
    await site.keyboard.press("ControlOrMeta+a");
    await site.keyboard.press("ControlOrMeta+c");
    await box.press("ControlOrMeta+a");
    await box.press("ControlOrMeta+v");
    await settled();
  };
  const komal = (/** @type {string} */ note) => `<span style="text-decoration: underline">${note}</span>`;
  await paste(`<p>Sa <u>Ga</u> Ma ${komal("Dha")} <u>Ni</u> <u>Dha</u> Ma <u>Ga</u> Ma <u>Ga</u> Sa</p>`);
  assert.match(await box.inputValue(), /^Sa G\u0332a\u0332 Ma D\u0332/);
  assert.equal(await verdict(), "Malkauns");
  await paste(`<p><a href="a" style="text-decoration: underline">${YAMAN}</a></p>`);
  assert.equal(await box.inputValue(), YAMAN);
});

test("a remark on Ma quotes the text, and a tie of modes says so", async (t) => {
  const { identify, press, texts } = await visit(t);
  await identify("g m d n d m g m d n d m g m");
  assert.doesNotMatch((await texts(".remark")).join(), /M”? was read/);
  await press("Which Ma?");
  assert.match((await texts(".remark")).join(), /“M” was read as shuddha Ma/);
  const openings = Array.from(
    { length: 40 },
    (_, at) => `1---${Array.from((4099 * (at + 20)).toString(4), (digit) => "fghk"[Number(digit)]).join("--")}`,
  );
  const path = join(scratch(), "openings.csv");
  writeFileSync(path, `volpiano\n${openings.join("\n")}`);
  const tie = openings[pakadJson("identify", path).findIndex(({ abstained }) => /a tie/.test(abstained))];
  await identify(tie ?? assert.fail("no opening is a tie"));
  assert.match((await texts(".remark")).join(), /A tie between modes \d(, \d)* and \d\./);
});

test("an old answer dims at the first key", async (t) => {
  const { page, box, identify, settled } = await visit(t);
  await identify(YAMAN);
  const opacity = () => page.locator("#answer").evaluate((it) => getComputedStyle(it).opacity);
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await box.press("S");
  assert.equal(await opacity(), "0.45");
  await page.clock.resume();
  await settled();
  assert.equal(await opacity(), "1");
});

test("typed text survives an example and a reload", async (t) => {
  const { page, box, press, settled, verdict } = await visit(t);
  await box.pressSequentially(YAMAN);
  await press("A bandish");
  await box.press("ControlOrMeta+z");
  assert.equal(await box.inputValue(), YAMAN);
  await page.reload();
  await settled();
  assert.deepEqual([await box.inputValue(), await verdict()], [YAMAN, "Yaman"]);
  await press("Volpiano");
  await press("gabc");
  await page.reload();
  await press("Back to my text");
  assert.deepEqual([await box.inputValue(), await verdict()], [YAMAN, "Yaman"]);
});

test("every example works by keyboard, and on a phone the focus goes to its answer", async (t) => {
  const { page, identify, press, texts } = await visit(t, PHONE);
  const isInSight = () =>
    page.evaluate(() => {
      const [focused, verdict] = [document.activeElement, document.querySelector(".verdict")];
      const { top = -1, bottom = 0 } = verdict?.getBoundingClientRect() ?? {};
      const fits = document.documentElement.scrollWidth <= innerWidth;
      return fits && focused?.id === "output" && top >= 0 && bottom < innerHeight;
    });
  for (const name of await texts("#examples button")) {
    await press(name);
    assert.deepEqual([(await texts(".candidates > li")).length, await isInSight()], [5, true], name);
    if (name === "A bare scale") assert.match((await texts(".remark")).join(), /A bare scale, which fits .*Bhupali/);
  }
  await identify(YAMAN);
  assert.ok(await isInSight());
});

test("an error marks its own characters, and a notice is shown", async (t) => {
  const { identify, texts } = await visit(t);
  const faults = {
    "1---f--g--%--h---4": "%",
    "title: 🎵\ntonic: t\nC4 D4 E4": "t",
    [`  dialect:  sargm\n${YAMAN}`]: "sargm",
  };
  for (const [text, marked] of Object.entries(faults)) {
    await identify(text);
    assert.deepEqual([await texts(".error .foreign"), await texts(".verdict")], [[marked], []]);
  }
  await identify(`${"S R G m P D N S' N D P m G R S -\n".repeat(4)}S R G ¤ P m G R S`);
  assert.match((await texts(".notice")).join(), /Line 5: .*"¤"/);
});

test("a slow module shows that it is loading, and a failed fetch can be tried again", async (t) => {
  const { page, box, press, settled, texts, verdict } = await visit(t);
  const held = new Promise((resolve) => page.route("**/core.wasm", resolve, { times: 1 }));
  await box.fill(YAMAN);
  await page.getByText("Loading…").waitFor();
  await (await held).abort();
  await settled();
  assert.match((await texts(".error")).join(), /The WebAssembly module could not be loaded/);
  await press("Try again");
  assert.equal(await verdict(), "Yaman");
});

test("opened from a disk, the page says what to do", async () => {
  const page = await browser.newPage();
  await page.goto(new URL("index.html", built).href);
  assert.ok(await page.getByText(/opened from a disk/).isVisible());
  await page.close();
});

test("cargo xtask page builds the page and serves it on loopback", async (t) => {
  const xtask = spawn(join(PROGRAMS, "xtask"), ["page", "--port", "0"], { stdio: ["ignore", "pipe", "inherit"] });
  t.after(() => xtask.kill());
  const [line] = await Promise.race([once(createInterface(xtask.stdout), "line"), once(xtask, "exit")]);
  const page = await browser.newPage();
  await page.goto(/http:\/\/127\.0\.0\.1:\d+/.exec(line)?.[0] ?? assert.fail(`it said ${line}`));
  await page.getByRole("button", { name: "Volpiano" }).click();
  await page.locator(".verdict", { hasText: "Mode 1" }).waitFor();
  await page.close();
});
