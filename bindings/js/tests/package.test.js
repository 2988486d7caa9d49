/** Uses the tarball that `cargo xtask dist` made, as an app would: from a new project outside the checkout. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { build as esbuild } from "esbuild";
import { CHANT, COLLECTION, chantCorpus, launch, ROOT, scratch, serve, YAMAN } from "./support.js";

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
  copyFileSync(COLLECTION, join(project, "songs.jsonl"));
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

/** The app answers a raga and then, with a second press, a chant in a file. */
const app = (/** @type {string} */ setup) => `import * as pakad from "pakad";
  ${setup}
  const jobs = [
    () => identifier.identify("${YAMAN}"),
    async () => (await identifier.identifyFile("a.txt", new TextEncoder().encode("${CHANT}"))).pieces[0],
  ];
  const next = async () => (await jobs.shift()()).candidates[0].label;
  if (globalThis.document) document.querySelector("button").onclick = async () => document.querySelector("output").append(await next());
  else next().then(async (first) => console.log(first + (await next())));`;
const PLAIN = app("const identifier = pakad;");
const html = (/** @type {string} */ script) => `<button>Identify</button><output></output>${script}`;

/** @param {string} url */
async function use(url) {
  const page = await browser.newPage();
  /** @type {string[]} */
  const fetched = [];
  page.on("response", (response) =>
    fetched.push(...(/([a-z]+)[^/]*\.pakad/.exec(response.ok() ? response.url() : "")?.slice(1) ?? [])),
  );
  const failed = new Promise((_, reject) => page.on("pageerror", reject));
  await page.goto(url, { waitUntil: "networkidle" });
  assert.deepEqual(fetched, []);
  for (const [hasText, artifacts] of Object.entries({ Yaman: ["ragas"], Yaman1: ["ragas", "chant"] })) {
    await page.getByRole("button").click();
    await Promise.race([page.locator("output", { hasText }).waitFor(), failed]);
    assert.deepEqual(fetched, artifacts);
  }
  await page.close();
}

/** @type {import("vite").InlineConfig} */
const config = {
  root: project,
  base: "/app/",
  logLevel: "warn",
  server: { host: "127.0.0.1" },
  optimizeDeps: { force: true },
};
/** @type {Record<string, (vite: typeof import("vite")) => Promise<import("vite").PreviewServer | import("vite").ViteDevServer>>} */
const SERVERS = {
  build: (vite) => vite.build(config).then(() => vite.preview(config)),
  "development server": async (vite) => (await vite.createServer(config)).listen(),
};
for (const [version, name] of Object.entries({ 7: "vite7", 8: "vite" })) {
  for (const [kind, start] of Object.entries(SERVERS)) {
    test(`an app in Vite ${version}'s ${kind} needs no configuration`, async (t) => {
      write("index.html", html('<script type="module" src="app.js"></script>'));
      write("app.js", PLAIN);
      const server = await start(await import(name));
      t.after(() => server.close());
      await use(server.resolvedUrls?.local[0] ?? "");
    });
  }
}

/** Each way to tell a bundle where the files are, with the folder that they are served from. */
const WAYS = [
  ["beside the bundle", "js/pakad", PLAIN],
  ["named by loadFrom", "files", app('pakad.loadFrom("/files"); const identifier = pakad;')],
  [
    "given to an Identifier",
    "files",
    app('const identifier = new pakad.Identifier("/files/ragas.pakad", "/files/pakad.wasm");'),
  ],
];
for (const format of /** @type {const} */ (["esm", "cjs", "iife"])) {
  /** @param {string} contents @param {import("esbuild").BuildOptions} options */
  const bundle = async (contents, options) => {
    const { warnings } = await esbuild({ stdin: { contents, resolveDir: project }, bundle: true, format, ...options });
    assert.deepEqual(warnings, []);
  };
  for (const [way, folder = "", code = ""] of WAYS) {
    test(`esbuild's ${format} bundle runs in a browser, with the files ${way}`, async (t) => {
      const site = scratch();
      await bundle(code, { outfile: join(site, "js/app.js") });
      cpSync(join(project, "node_modules/pakad/build/lib/pakad"), join(site, folder), { recursive: true });
      writeFileSync(
        join(site, "index.html"),
        html(`<script ${format === "esm" ? 'type="module"' : ""} src="js/app.js"></script>`),
      );
      const server = await serve(site);
      t.after(server.stop);
      await use(server.url);
    });
  }
  test(`esbuild's ${format} bundle runs in Node, and finds the installed files`, async () => {
    const outfile = join(project, "out", format === "esm" ? "app.mjs" : "app.cjs");
    await bundle(PLAIN, { outfile, platform: "node" });
    assert.equal(run(process.execPath, outfile), "Yaman1\n");
  });
}
