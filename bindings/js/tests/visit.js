/** Opens the page in Chromium, for the tests of one file. */

import assert from "node:assert/strict";
import { after } from "node:test";
import { launch, serve } from "./support.js";

export const server = await serve();
after(server.stop);
export const browser = await launch();
after(() => browser.close());

export const PHONE = { width: 320, height: 640 };

/**
 * When the test ends, nothing may have gone wrong in the page, and it may have asked only for its own files.
 * @param {import("node:test").TestContext} t
 */
export async function visit(t, viewport = { width: 1280, height: 800 }) {
  const page = await browser.newPage({ viewport });
  /** @type {string[]} */
  const requests = [];
  /** @type {string[]} */
  const faults = [];
  page.on("request", (request) => requests.push(request.url().replace(server.url, "") + (request.postData() ?? "")));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
  t.after(async () => {
    await page.close();
    assert.deepEqual([faults, requests.filter((url) => !/^((lib|lib\/pakad|page)\/\w+\.\w+)?$/.test(url))], [[], []]);
  });
  const settled = () =>
    page.waitForFunction(
      () => !Array.from(document.querySelectorAll("[aria-busy]")).some((it) => it.checkVisibility()),
    );
  await page.goto(server.url);
  await settled();

  const box = page.getByLabel("Notation", { exact: true });
  /** Presses a button or a tab by keyboard. @param {string} name @param {"button" | "tab"} role */
  const press = async (name, role = "button") => {
    await page.getByRole(role, { name, exact: true }).first().press("Enter");
    await settled();
  };
  /** @param {string} text */
  const identify = async (text) => {
    await box.fill(text);
    await press("Identify");
  };
  /** @param {Record<string, string | Buffer>} files */
  const open = async (files, input = "#file") => {
    const given = Object.entries(files).map(([name, content]) => ({
      name,
      mimeType: "text/plain",
      buffer: Buffer.from(content),
    }));
    await page.locator(input).setInputFiles(given);
    await settled();
  };
  /** @param {string} label @param {string} option */
  const set = async (label, option) => {
    if (!(await page.getByLabel(label).isVisible())) await page.getByText("Reading options").press("Enter");
    await page.getByLabel(label).selectOption({ label: option });
    await settled();
  };
  /** The text of all that is on show. @param {string} selector */
  const texts = (selector) => page.locator(selector).filter({ visible: true }).allTextContents();
  const verdict = async () => (await texts(".verdict strong")).join();
  return { page, box, requests, press, identify, open, set, settled, texts, verdict };
}
