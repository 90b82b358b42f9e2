// Drives the replay page in headless Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { browser, folder, sidestep } from "./browser.js";

const ODD_NAME = "</script><b>x";
/** The view is centered on the room, and so on the agent that stands in its middle. */
const ROOM = `Scenario(
  version: 1, seconds: 3,
  level: Tiles(size: 4, rows: ["...", "...", "..."]),
  agents: [(name: "${ODD_NAME}", at: (6, 0, 6)), (name: "walker", at: (1, 0, 11), go_to: (11, 0, 11))],
  grenades: [(name: "frag", at: (6, 0.05, 4), fuse: 2, blast_radius: 4)],
)`;

/**
 * Runs the command and opens the page that it writes, paused.
 * @param {import("node:test").TestContext} context
 * @param {string[]} command
 */
async function open(context, ...command) {
  const file = join(folder, "replay.html");
  execFileSync(sidestep, [...command, "--replay", file]);
  const page = await browser.newPage({ offline: true, reducedMotion: "reduce" });
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.isNavigationRequest() || faults.push(request.url()));
  context.after(() => assert.deepEqual(faults, []));
  await page.goto(pathToFileURL(file).href);
  return page;
}

/** @type {(context: import("node:test").TestContext, ...options: string[]) => ReturnType<open>} */
function openRoom(context, ...options) {
  writeFileSync(join(folder, "room.ron"), ROOM);
  return open(context, "run", join(folder, "room.ron"), ...options);
}

test("scrubbing moves the scene, and a clicked agent says what happened to it", async (context) => {
  const page = await openRoom(context, "--policy", "none");
  const start = await page.locator("#map").screenshot();
  await page.fill("#scrub", "150");
  assert.equal(await page.textContent("#clock"), "2.50 s");
  assert.notDeepEqual(await page.locator("#map").screenshot(), start);
  await page.click("#map");
  assert.equal(await page.textContent("#name"), ODD_NAME);
  assert.equal(await page.locator("b").count(), 0);
  // The capsule's lower center is 2 m across and 0.25 m up: 100 · (1 − (2.016 − 0.3) / 4).
  assert.match(await page.innerText("#facts"), /57\.1 damage/);
  await page.click("#map", { position: { x: 5, y: 5 } });
  assert.ok(await page.isHidden("#chosen"));
});

test("the keyboard steps, chooses and plays, and an agent gives its reasons", async (context) => {
  const page = await openRoom(context);
  await page.keyboard.press("]");
  for (let tick = 0; tick < 30; tick++) await page.keyboard.press("ArrowRight");
  assert.equal(await page.textContent("#clock"), "0.50 s");
  assert.match(await page.innerText("#doing"), /dodging frag/);
  assert.match(await page.innerText("#reasons"), /frag\n\w+/);
  await page.keyboard.press("Space");
  await page.locator("#clock", { hasText: "3.00 s" }).waitFor();
  assert.match(await page.innerText("#facts"), / 0\.0 damage/);
});

test("dragging pans the map", async (context) => {
  const page = await openRoom(context, "--policy", "none");
  const box = await page.locator("#map").boundingBox();
  assert.ok(box);
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + 100, y);
  await page.mouse.up();
  assert.ok(await page.isHidden("#chosen"));
  await page.mouse.click(x + 100, y);
  assert.equal(await page.textContent("#name"), ODD_NAME);
});

test("one floor shows at a time, and the view follows the chosen agent", async (context) => {
  const page = await open(context, "demo", "floors");
  assert.deepEqual(await page.locator("#floor option").allTextContents(), ["1 (0 m)", "2 (4 m)"]);
  await page.click("#agents >> text=climber");
  assert.equal(await page.inputValue("#floor"), "0");
  await page.keyboard.press("End");
  assert.equal(await page.inputValue("#floor"), "1");
  const upper = await page.locator("#map").screenshot();
  await page.keyboard.press("PageDown");
  assert.notDeepEqual(await page.locator("#map").screenshot(), upper);
});

test("a game's page marks loaded saves, and shows the level and the clock of each moment", async (context) => {
  const fixture = new URL("../../../../tests/fixtures/quickloads_2.sidestep", import.meta.url);
  const page = await open(context, "view", fileURLToPath(fixture));
  const loads = page.locator("#events [data-kind=cut]");
  assert.equal(await loads.count(), 2);
  /** The color of the map near its east edge, where the second yard is streamed in. */
  const east = () =>
    page.locator("#map").evaluate((map) => {
      const canvas = /** @type {HTMLCanvasElement} */ (map);
      return canvas.getContext("2d")?.getImageData(canvas.width * 0.9, canvas.height * 0.4, 1, 1).data.join();
    });
  const absent = await east();
  await page.keyboard.press("]");
  await page.fill("#scrub", "115");
  const present = await east();
  assert.notEqual(present, absent);
  assert.match(await page.innerText("#facts"), / 70\.0 damage/);
  await loads.first().click();
  assert.equal(await page.textContent("#clock"), "0.27 s");
  assert.equal(await east(), absent);
  assert.match(await page.innerText("#facts"), / 0\.0 damage/);
  await loads.last().click();
  assert.equal(await page.textContent("#clock"), "1.52 s");
  assert.equal(await east(), present);
  assert.deepEqual(await page.locator("#agents button").allTextContents(), ["guard"]);
});
