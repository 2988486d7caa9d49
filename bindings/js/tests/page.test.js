import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { CASES, caseTexts, launch, pakadJson, servePage, YAMAN } from "./support.js";

const server = await servePage();
after(server.stop);
const browser = await launch();
after(() => browser.close());

/** Opens the page. When the test ends, nothing may have gone wrong in it or to another origin.
 * @param {import("node:test").TestContext} t */
async function visit(t, viewport = { width: 1280, height: 800 }) {
  const page = await browser.newPage({ viewport });
  /** @type {string[]} */
  const requests = [];
  /** @type {string[]} */
  const faults = [];
  page.on("request", (request) => requests.push(request.url() + (request.postData() ?? "")));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
  t.after(async () => {
    await page.close();
    const isOwnFile = (/** @type {string} */ url) => /^((lib|page)\/\w+\.\w+)?$/.test(url.replace(server.url, ""));
    assert.deepEqual([faults, requests.filter((url) => !isOwnFile(url))], [[], []]);
  });
  await page.goto(server.url, { waitUntil: "networkidle" });
  const identify = async (/** @type {string} */ text) => {
    await page.getByLabel("Notation").fill(text);
    await page.getByRole("button", { name: "Identify" }).click();
    await settled();
  };
  const settled = () => page.locator("#output:not([aria-busy])").waitFor();
  const texts = (/** @type {string} */ selector) => page.locator(selector).allTextContents();
  return { page, requests, identify, settled, texts };
}

test("Chromium gives the command line's answers for the reference cases", async (t) => {
  const { page } = await visit(t);
  const answers = await page.evaluate(
    async ({ url, texts }) => {
      const { identify } = await import(`${url}lib/index.js`);
      return Promise.all(texts.map((text) => identify(text, { top: 1000 })));
    },
    { url: server.url, texts: caseTexts() },
  );
  assert.deepEqual(answers, pakadJson("identify", CASES, "--top", "1000"));
});

test("the corpus is requested at the first identification, and only then", async (t) => {
  const { page, requests, identify, texts } = await visit(t);
  const fetches = () => requests.filter((url) => url.endsWith(".pakad")).length;
  assert.match(server.url, /^http:\/\/127\.0\.0\.1:/);
  assert.equal(fetches(), 0);
  await page.getByLabel("Notation").pressSequentially("S R G P D P G R S");
  await page.locator(".verdict").waitFor();
  await identify(YAMAN);
  assert.deepEqual([await texts(".verdict strong"), fetches()], [["Yaman"], 1]);
});

test("the page shows the command line's candidates, evidence and raga facts", async (t) => {
  const { page, identify, texts } = await visit(t);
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
  assert.deepEqual(await texts("pre.notation"), [text]);
  assert.equal((await texts("pre.notes"))[0]?.replace("\n", " "), notes);
  assert.deepEqual([await texts(".notation .foreign"), await texts(".notes .foreign")], [["r"], ["r"]]);
  const names = (/** @type {string[]} */ marks) => marks.join(" ").match(/[a-zA-Z][,']*/g);
  const inPhrase = (/** @type {string} */ _, /** @type {number} */ at) =>
    evidence.phrases.some((/** @type {any} */ { notes }) => notes.start <= at && at < notes.end);
  assert.deepEqual(names(await texts(".notation .phrase")), notes.split(" ").filter(inPhrase));
  const { phrase } = evidence.phrases[0];
  await page.getByRole("button", { name: phrase, exact: true }).click();
  evidence.phrases = evidence.phrases.filter((/** @type {any} */ match) => match.phrase === phrase);
  assert.deepEqual(names(await texts(".notes .phrase")), notes.split(" ").filter(inPhrase));
  const [{ aroh, avroh, phrases }] = pakadJson("ragas", candidates[0].label);
  assert.deepEqual(await texts(".candidates details[open] code"), [aroh, avroh, ...phrases]);
});

test("every example works by keyboard and fits a phone, and doubt is shown", async (t) => {
  const { page, settled, texts } = await visit(t, { width: 320, height: 640 });
  await page.getByRole("button", { name: "Choose a file" }).focus();
  /** @type {Record<string, string>} */
  const remarks = {};
  for (const name of await texts("#examples button")) {
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await settled();
    assert.equal((await texts(".candidates > li")).length, 5, name);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), name);
    assert.ok(await page.locator(".verdict").evaluate((it) => it.getBoundingClientRect().bottom < innerHeight), name);
    remarks[name] = (await texts(".remark")).join(" ");
  }
  assert.match(remarks["Which Ma?"] ?? "", /M was read as shuddha Ma. If it is tivra/);
  assert.match(remarks["Unknown Sa"] ?? "", /with Sa on /);
  assert.match(remarks["A bare scale"] ?? "", /bare scale, which fits .*Bhupali/);
});

test("a chosen or dropped file is identified, and its text stays text", async (t) => {
  const { page, identify, settled, texts } = await visit(t);
  await page
    .locator("#file")
    .setInputFiles({ name: "cases.jsonl", mimeType: "text/plain", buffer: readFileSync(CASES) });
  await page.getByLabel(`${caseTexts().length} pieces`).selectOption({ label: "volpiano-on-d → Mode 1" });
  await page.locator(".verdict", { hasText: "Mode 1" }).waitFor();

  const markup = "&amp;<i>x</i>";
  const rows = `title,raga,notation\n${markup},${markup},S R G P D P G R S\nbad,,S R2 G3 M1 P\n`;
  const dataTransfer = await page.evaluateHandle(
    ([name = "", content = ""]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([content], name));
      return transfer;
    },
    [`${markup}.csv`, rows],
  );
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await settled();
  assert.deepEqual([await texts(".file"), await texts(".title")], [[`${markup}.csv`], [markup]]);
  assert.match((await texts(".error")).join(), /\.csv:3:/);
  assert.equal(await page.locator("i").count(), 0);
  await identify(`title: ${markup}\nraga: ${markup}\n${YAMAN}`);
  assert.deepEqual([await texts(".file"), await texts(".title"), await texts("i")], [[], [markup], []]);
});

test("an error marks its place, and a failed fetch can be tried again", async (t) => {
  const { page, identify, texts } = await visit(t);
  await page.route("**/ragas.pakad", (route) => route.abort(), { times: 1 });
  await identify(YAMAN);
  assert.match((await texts(".error")).join(), /The corpus could not be loaded/);
  await page.getByRole("button", { name: "Try again" }).click();
  await page.locator(".verdict", { hasText: "Yaman" }).waitFor();
  await identify("1---f--g--%--h---4");
  assert.deepEqual([await texts("#result .foreign"), await texts(".verdict")], [["%"], []]);
});
