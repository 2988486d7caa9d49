/** Uses the tarball that `cargo xtask dist` made, as an app would: from a new project outside the checkout. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { build, createServer, preview } from "vite";
import { CASES, chantCorpus, launch, ROOT, scratch, YAMAN } from "./support.js";

const project = scratch();
const write = (/** @type {string} */ name, /** @type {string} */ text) => writeFileSync(join(project, name), text);
/** @param {string} program @param {string[]} words */
const run = (program, ...words) => execFileSync(program, words, { cwd: project, encoding: "utf8" });

const tarball = readdirSync(join(ROOT, "dist")).find((name) => name.endsWith(".tgz"));
assert.ok(tarball, "run `cargo xtask dist --only js` first");
write("package.json", '{ "type": "module" }');
run("npm", "install", "--offline", "--no-audit", "--no-fund", join(ROOT, "dist", tarball));

const browser = await launch();
after(() => browser.close());

test("the manual's examples pass the type checker and print what it says", () => {
  copyFileSync(CASES, join(project, "songs.jsonl"));
  chantCorpus(project);
  const manual = readFileSync(join(ROOT, "docs/javascript.md"), "utf8");
  const examples = Array.from(manual.matchAll(/^```js\n(.*?)^```/gms), ([, code = ""], at) => ({
    name: `${at}.js`,
    code,
  }));
  assert.ok(examples.length >= 4);
  for (const { name, code } of examples) {
    write(name, code);
    const promised = Array.from(code.matchAll(/console\.log\(.*\); \/\/ (.*)/g), ([, line]) => `${line}\n`);
    assert.equal(run(process.execPath, name), promised.join(""));
  }
  const modules = join(ROOT, "bindings/js/node_modules");
  const flags = ["--noEmit", "--strict", "--checkJs", "--module", "nodenext", "--types", "node", "--typeRoots"];
  run(join(modules, ".bin/tsc"), ...flags, join(modules, "@types"), ...examples.map(({ name }) => name));
});

write("index.html", '<button>Identify</button><output></output><script type="module" src="app.js"></script>');
write(
  "app.js",
  `import { identify } from "pakad";
  document.querySelector("button").onclick = async () => {
    document.querySelector("output").value = (await identify("${YAMAN}")).candidates[0].label;
  };`,
);
/** @type {import("vite").InlineConfig} */
const config = { root: project, base: "/app/", logLevel: "warn", server: { host: "127.0.0.1" } };

const servers = {
  build: () => build(config).then(() => preview(config)),
  "development server": async () => (await createServer(config)).listen(),
};
for (const [name, start] of Object.entries(servers)) {
  test(`an app in Vite's ${name} fetches the corpus when it first identifies`, async (t) => {
    const server = await start();
    t.after(() => server.close());
    const page = await browser.newPage();
    let fetches = 0;
    page.on("request", (request) => {
      if (request.url().includes(".pakad")) fetches++;
    });
    await page.goto(server.resolvedUrls?.local[0] ?? "", { waitUntil: "networkidle" });
    assert.equal(fetches, 0);
    await page.getByRole("button").click();
    await page.locator("output", { hasText: "Yaman" }).waitFor();
    assert.equal(fetches, 1);
  });
}
