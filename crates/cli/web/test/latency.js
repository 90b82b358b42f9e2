// Measures how soon the editor answers a slider, and how soon a large replay opens.

import { execFileSync } from "node:child_process";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { browser, publicLevel, scratch, serve, sidestep } from "./browser.js";

/** @param {number[]} times */
function spread(times) {
  const sorted = times.map(Math.round).sort((a, b) => a - b);
  return `least ${sorted[0]}, median ${sorted[sorted.length >> 1]}, most ${sorted.at(-1)} ms`;
}

for (const view of ["plan", "both"]) {
  test(`from a slider's move to the frame with its result, in the view "${view}"`, async (context) => {
    const { address } = await serve(context, { "street.ron": readFileSync("../demos/street.ron", "utf8") });
    const page = await browser.newPage({ reducedMotion: "reduce" });
    context.after(() => page.close());
    await page.goto(address);
    await page.selectOption("#view", view);
    await page.fill("#scrub", "150");
    const slider = page.getByRole("slider", { name: "senses.reaction", exact: true });
    const times = [];
    for (let notch = 360; notch < 465; notch += 5) {
      // Otherwise the last move's shapes would be taken for this one's result.
      await page.locator('#map[aria-busy="false"]').waitFor();
      await page.waitForTimeout(200);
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
      times.push(time);
    }
    context.diagnostic(spread(times));
  });
}

/** 200 agents in two halls of `zdm2.glb`, of which every third goes to the other, under a grenade every half second. */
function battle() {
  const level = JSON.stringify(publicLevel("zdm2.glb"));
  /** @param {number} index */
  const place = (index, rise = 0) => {
    const [across, along] = [0.8 * (index % 5), Math.floor(index / 5) % 20];
    return index < 100 ? `(${11.4 + across}, ${rise - 3.6}, ${-along})` : `(${along - 4}, ${rise - 2}, ${13.8 + across})`;
  };
  const agents = Array.from({ length: 200 }, (_, at) => `(name: "a${at}", at: ${place(at)}${at % 3 ? "" : `, go_to: ${place(199 - at)}`})`);
  const grenades = Array.from({ length: 34 }, (_, at) => `(name: "g${at}", at: ${place((at * 37) % 200, 1.5)}, velocity: (2, 3, 1), start: ${at / 2}, fuse: 2.5, blast_radius: 5)`);
  return `(seconds: 20, level: File(path: ${level}), agents: [${agents}], grenades: [${grenades}])`;
}

test("a replay of 200 agents on a mesh", { skip: !publicLevel("zdm2.glb") && "SIDESTEP_DATA is not set" }, async (context) => {
  const [scene, file] = ["battle.ron", "battle.html"].map((name) => join(scratch, name));
  writeFileSync(scene, battle());
  /** @type {Record<string, () => unknown>} */
  const jobs = {
    simulate: () => execFileSync(sidestep, ["run", scene], { stdio: "ignore" }),
    "simulate and write the page": () => execFileSync(sidestep, ["run", scene, "--replay", file], { stdio: "ignore" }),
    async "open the page"() {
      const page = await browser.newPage({ reducedMotion: "reduce" });
      await page.goto(pathToFileURL(file).href);
      await page.evaluate(() => new Promise(globalThis.requestAnimationFrame).then(() => new Promise(globalThis.requestAnimationFrame)));
      await page.close();
    },
  };
  const times = Object.keys(jobs).map(() => /** @type {number[]} */ ([]));
  for (let round = 0; round < 5; round++) {
    for (const [at, job] of Object.values(jobs).entries()) {
      const start = performance.now();
      await job();
      times[at].push(performance.now() - start);
    }
  }
  Object.keys(jobs).forEach((name, at) => context.diagnostic(`${name}: ${spread(times[at])}`));
  context.diagnostic(`the page has ${(statSync(file).size / 1e6).toFixed(1)} MB`);
});
