// Measures the time from a slider's move to the next frame that shows its result, on the demo.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { browser, sidestep } from "./browser.js";

test("slider latency", async (context) => {
  const server = spawn(sidestep, ["edit", "../demos/street.ron"], { stdio: ["ignore", "pipe", "inherit"] });
  context.after(() => server.kill());
  const [line] = await once(server.stdout, "data");
  const page = await browser.newPage({ reducedMotion: "reduce" });
  await page.goto(String(line).split(" ")[1]);
  await page.fill("#scrub", "150");
  const slider = page.getByRole("slider", { name: "senses.reaction", exact: true });
  const times = [];
  for (let notch = 360; notch < 465; notch += 5) {
    // Otherwise the last move's shapes would be taken for this one's result.
    await page.locator('#map[aria-busy="false"]').waitFor();
    const time = await slider.evaluate(async (/** @type {HTMLInputElement} */ input, value) => {
      const summary = /** @type {Node} */ (input.ownerDocument.getElementById("summary"));
      const start = performance.now();
      await new Promise((done) => {
        new globalThis.MutationObserver(done).observe(summary, { childList: true });
        input.value = value;
        input.dispatchEvent(new Event("input"));
      });
      await new Promise(globalThis.requestAnimationFrame);
      return performance.now() - start;
    }, String(notch));
    times.push(Math.round(time));
  }
  times.sort((a, b) => a - b);
  context.diagnostic(`of ${times.length} moves: least ${times[0]}, median ${times[10]}, most ${times.at(-1)} ms`);
});
