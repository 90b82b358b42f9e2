// Builds and plays in Firefox, which Puppeteer drives as it is shipped. FIREFOX names it if it is not on the PATH.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launch } from "puppeteer-core";
import { serve, which } from "./browser.js";

const YARD = '(seconds: 3, level: Tiles(size: 8, rows: ["...", "..."])) // bare';

test("an encounter is built, tuned, saved and played in Firefox", async (context) => {
  const { address, read } = await serve(context, { "s.ron": YARD });
  const firefox = await launch({ browser: "firefox", executablePath: process.env.FIREFOX ?? which("firefox-esr") });
  context.after(() => firefox.close());
  const page = await firefox.newPage();
  /** @type {unknown[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error));
  await page.setViewport({ width: 1280, height: 800 });
  await page.goto(address);
  /** @type {(selector: string, text: string) => Promise<unknown>} */
  const says = (selector, text) => page.waitForFunction(`document.querySelector("${selector}").textContent.includes("${text}")`);
  await says("#before", "Drag a ring");

  await page.click("#build-tab");
  for (const word of ["agent", "grenade"]) {
    await page.click(`[aria-label="Add ${word}"]`);
    await page.click("#map");
    await says("#entry", `${word} 1`);
  }
  await says("#events", "agent 1 began to evade grenade 1");
  await page.click("#tune-tab");
  await page.click('[aria-label="senses.reaction value"]', { count: 3 });
  await page.keyboard.type("2,5");
  await page.keyboard.down("Control");
  await page.keyboard.press("s");
  await page.keyboard.up("Control");
  await says("#notice", "Saved s.ron.");
  await says("#summary", "0 of 1 unhurt");
  assert.match(read("s.ron"), /at: \(12\.0, 0\.0, 8\.0\).*reaction: 2\.5.* \/\/ bare$/);

  await page.waitForSelector('#map[aria-busy="false"]');
  await page.click("#events button");
  await page.keyboard.press(" ");
  await says("#clock", "3.00 s");

  await page.click("#start");
  await says("#hud", "Press a key");
  await page.keyboard.down("d");
  await says("#facts", "5.5 m/s");
  await page.keyboard.press("Escape");
  await page.locator("#keep").click();
  await says("#notice", "Kept as s_run_1.ron.");
  assert.match(read("s_run_1.ron"), /Run\(velocity: \(5\.5, 0\.0, 0\.0\)\)/);
  assert.deepEqual(faults, []);
});
