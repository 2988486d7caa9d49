/** Times identification in Node and in Chromium, and prints one JSON line for each. A benchmark, not a test. */

import { launch, servePage } from "./support.js";

/** Runs in both, so it uses nothing from outside itself. @param {string} url */
async function measure(url) {
  const [NOTES, ROUNDS, CALLS] = [200, 41, 50];
  const scales = ["N, S R G M P D N S'", "n, S r g m P d n S'", "n, S R g m P D n S'", "D, S R G P D S'"];
  let seed = 1;
  // Seeded walks, so that no two calls in a round see the same melody.
  const texts = Array.from({ length: CALLS }, (_, call) => {
    const scale = (scales[call % scales.length] ?? "").split(" ");
    let at = 1;
    const step = () => {
      seed = (seed * 48271) % 2147483647;
      at = Math.min(Math.max(at + (seed % 5) - 2, 0), scale.length - 1);
      return scale[at];
    };
    return `dialect: sargam\n${Array.from({ length: NOTES }, step).join(" ")}`;
  });

  const start = performance.now();
  const { identify } = await import(url);
  await identify(texts[0]);
  const first = performance.now() - start;
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now();
    for (const text of texts) await identify(text);
    rounds.push((performance.now() - start) / CALLS);
  }
  rounds.sort((a, b) => a - b);
  const ms = (time = 0) => Number(time.toFixed(3));
  return { notes: NOTES, first_call_ms: ms(first), median_ms: ms(rounds[ROUNDS >> 1]), fastest_ms: ms(rounds[0]) };
}

const server = await servePage();
try {
  console.log(JSON.stringify({ runtime: `Node ${process.versions.node}`, ...(await measure("pakad")) }));
  const browser = await launch();
  const page = await browser.newPage();
  await page.goto(server.url);
  const times = await page.evaluate(measure, `${server.url}lib/index.js`);
  console.log(JSON.stringify({ runtime: `Chromium ${browser.version()}`, ...times }));
  await browser.close();
} finally {
  server.stop();
}
