/** Hearing, checking, searching and looking up. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { CHANT, COLLECTION, pakadJson, YAMAN } from "./support.js";
import { PHONE, visit } from "./visit.js";

/** Notes each oscillator's pitch as it starts, and each note as it is marked. @param {import("playwright-core").Page} page */
async function listen(page) {
  const heard = await page.evaluateHandle(() => {
    const heard = { sawtooth: [], triangle: [], marked: [] };
    const add = (/** @type {string} */ list, /** @type {unknown} */ item) => Reflect.get(heard, list).push(item);
    const { start } = OscillatorNode.prototype;
    OscillatorNode.prototype.start = function (when) {
      add(this.type, Math.round(12 * Math.log2(this.frequency.value / 261.63)) || 0);
      start.call(this, when);
    };
    const watch = () => add("marked", document.querySelector(".notes .sounding")?.textContent ?? "");
    new MutationObserver(watch).observe(document.body, { subtree: true, attributeFilter: ["class"] });
    return heard;
  });
  return async () => {
    await page.locator(".playing").waitFor();
    await page.locator(".playing").waitFor({ state: "detached" });
    return heard.evaluate(({ sawtooth, triangle, marked }) => ({
      drone: sawtooth.splice(0),
      tones: triangle.splice(0),
      marked: marked.splice(0).filter(Boolean),
    }));
  };
}

test("a melody or one phrase is played from its Sa over a drone, with the current note marked", async (t) => {
  const { page, identify, press, texts } = await visit(t);
  const played = await listen(page);
  await identify("tonic: D4\nC#4 E4 F#4 G#4 B4 C#5 B4 A4");
  await press("Hear it");
  assert.deepEqual(await played(), {
    drone: [-24, -12],
    tones: [-1, 2, 4, 6, 9, 11, 9, 7],
    marked: "N, R G M D N D P".split(" "),
  });
  const [phrase = ""] = (await texts(".toggle")).slice(-1);
  await press(phrase);
  await press("Hear the phrase");
  assert.equal((await played()).marked.join(" "), phrase);
  await press("Hear it");
  await page.locator(".sounding").first().waitFor();
  await press("Hear it");
  assert.deepEqual(await texts(".sounding, .playing"), []);
});

test("Carnatic letters sound as their raga has them", async (t) => {
  const { page, identify, press, verdict } = await visit(t);
  const played = await listen(page);
  await identify("Arohanam: S R1 G3 M1 P D1 N3 S'\nPallavi\ns r g m p d n s' n d p m g r ||");
  await press("Hear it");
  assert.deepEqual((await played()).tones.slice(0, 8), [0, 1, 4, 5, 7, 8, 11, 12], await verdict());
});

test("a chant is drawn on a staff, a step apart for each step", async (t) => {
  const { page, identify, texts } = await visit(t);
  await identify(CHANT);
  const heights = await page
    .locator(".staff [data-note]")
    .evaluateAll((notes) => notes.map((it) => Number(it.getAttribute("y"))));
  const names = pakadJson("read", "--notes", CHANT)[0].notes.split(" ");
  const steps = names.map((/** @type {string} */ name) => "CDEFGAB".indexOf(name[0] ?? ""));
  assert.deepEqual(
    heights.map((y) => ((heights[0] ?? 0) - y) / 5),
    steps,
  );
  assert.deepEqual(await texts(".staff text"), ["♭"]);
});

test("a piece is checked against a chosen raga, with the findings marked in its text", async (t) => {
  const { page, identify, press, texts, verdict } = await visit(t);
  const text = "N, R G m P | M D N D P | M R G R S";
  await identify(text);
  await press("Check", "tab");
  const field = page.getByLabel("Raga or mode to keep to");
  await field.fill("iman");
  await press("Check");
  const [{ findings }] = pakadJson("check", "--notes", text, "--raga", "iman");
  assert.match(await verdict(), /against Yaman$/);
  assert.deepEqual([(await texts(".findings li")).length, await texts(".notation .foreign")], [findings.length, ["m"]]);
  await field.fill("Yamann Kalyam x");
  await press("Check");
  assert.match((await texts(".error")).join(), /is unknown; did you mean/);
});

test("a collection is searched by phrase, and lists the relatives of its pieces and of a typed one", async (t) => {
  const { page, identify, open, press, texts, verdict } = await visit(t);
  await open({ "collection.jsonl": readFileSync(COLLECTION) });
  await press("Search", "tab");
  await page.getByLabel("Phrase").fill("G P D");
  await press("Find");
  const titles = (/** @type {{ title: string }[]} */ found) => found.map(({ title }) => title);
  assert.deepEqual(await texts(".matches button"), titles(pakadJson("search", "G P D", COLLECTION)));
  assert.deepEqual(await texts(".relatives b"), titles(pakadJson("similar", COLLECTION, "--top", "5")[0].similar));
  await page.locator(".relatives summary").first().press("Enter");
  assert.deepEqual(await texts(".alignment > :not(.is-same)"), ["Mm", "DP"]);
  await press("Five notes");
  assert.equal(await verdict(), "Bhupali");
  await identify("1---c--d---dh-ij--h---h--hg--f---gh--h---g--fe--d---4");
  await press("Search", "tab");
  assert.match((await texts("#search h2")).join(), /Relatives of the typed piece in collection.jsonl/);
  assert.equal((await texts(".relatives b"))[0], "An antiphon on D");
});

test("ragas are looked up and compared", async (t) => {
  const { page, identify, press, texts, verdict } = await visit(t);
  await identify(YAMAN);
  const [first = "", second = ""] = await texts(".candidates b");
  await press("Compare them");
  assert.equal(await verdict(), `${first},${second}`);
  assert.deepEqual(await texts("#ragas .key code"), [pakadJson("ragas", first, "vs", second)[0].shared_notes]);
  await page.getByLabel("Compare with").fill("");
  await page.getByLabel("Raga", { exact: true }).fill("bhairavi");
  await page.getByLabel("Table").selectOption({ label: "Both" });
  await press("Look up");
  assert.deepEqual(new Set(await texts(".tag")), new Set(["Hindustani", "Carnatic"]));
});

test("the keyboard reaches every control of every view, and each view fits a phone", async (t) => {
  const { page, open, press, settled } = await visit(t, PHONE);
  await open({ "collection.jsonl": readFileSync(COLLECTION) });
  await press("Compare them");
  for (const name of ["Answer", "Check", "Search", "Ragas"]) {
    await page.getByRole("tab", { selected: true }).press("ArrowRight");
    await settled();
    assert.equal(await page.getByRole("tab", { selected: true }).textContent(), name);
    const unreached = await page.evaluateHandle(() => {
      const controls = document.querySelectorAll("#output :is(button:not([role=tab]), input, select, summary)");
      const left = new Set(Array.from(controls).filter((it) => it.checkVisibility()));
      document.addEventListener("focusin", ({ target }) => left.delete(/** @type {Element} */ (target)));
      return left;
    });
    const count = await unreached.evaluate((left) => left.size);
    for (let presses = 0; presses < count + 3; presses++) await page.keyboard.press("Tab");
    assert.deepEqual([count > 2, await unreached.evaluate((left) => left.size)], [true, 0], name);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), name);
  }
});
