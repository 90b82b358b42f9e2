// Drives the replay page.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { openReplay, openScenario, pixelOf, publicLevel } from "./browser.js";

/** @import { Page } from "playwright-core" */

const ODD_NAME = "</script><b>x";
/** The view is centered on the room, and so on the agent that stands in its middle. */
const ROOM = `Scenario(
  version: 1, seconds: 3,
  level: Tiles(size: 4, rows: ["...", "...", "..."]),
  agents: [(name: "${ODD_NAME}", at: (6, 0, 6)), (name: "walker", at: (1, 0, 11), go_to: (11, 0, 11))],
  grenades: [(name: "frag", at: (6, 0.05, 4), fuse: 2, blast_radius: 4)],
)`;

/** The red, green and blue in the middle of the plan, or so many pixels from there. @type {(page: Page, right?: number, down?: number) => Promise<number[]>} */
function colorOf(page, right = 0, down = 0) {
  return page.locator("#map").evaluate((/** @type {HTMLCanvasElement} */ map, [x, y]) => {
    return [...(map.getContext("2d")?.getImageData(map.width / 2 + x, map.height / 2 + y, 1, 1).data ?? [])].slice(0, 3);
  }, [right, down]);
}

/** The same at a place of a level that the plan frames whole. @type {(page: Page, size: number[], x: number, z: number) => Promise<number[]>} */
async function colorAt(page, size, x, z) {
  const [[left, top], middle] = [await pixelOf(page, size, x, z), await pixelOf(page, size, size[0] / 2, size[1] / 2)];
  return colorOf(page, left - middle[0], top - middle[1]);
}

/** How many pixels of a view pass a test. @type {(page: Page, view: string, passes: (rgb: number[]) => boolean) => Promise<number>} */
async function countPixels(page, view, passes) {
  const png = (await page.locator(view).screenshot()).toString("base64");
  return page.evaluate(`(async () => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob("${png}"), (it) => it.charCodeAt(0))]));
    const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
    pen.drawImage(image, 0, 0);
    const { data } = pen.getImageData(0, 0, image.width, image.height);
    return data.filter((_, at) => at % 4 === 0 && (${passes})(data.slice(at, at + 3))).length;
  })()`);
}

const AGENT_BLUE = [0x4c, 0xc9, 0xff];
const isAgentBlue = (/** @type {number[]} */ [red, green, blue]) => blue > 150 && blue > 2.5 * red && green > 0.7 * blue;

test("scrubbing moves the scene, and a clicked agent says what happened to it", async (context) => {
  const page = await openScenario(context, ROOM, ["--policy", "none"]);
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
  const page = await openScenario(context, ROOM);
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
  const page = await openScenario(context, ROOM, ["--policy", "none"]);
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
  const page = await openReplay(context, ["demo", "floors"]);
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
  const page = await openReplay(context, ["view", fileURLToPath(fixture)]);
  await page.selectOption("#view", "plan");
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

/** A cellar too small to count as a main floor, under a wide hall. */
const CELLAR = `Scenario(
  seconds: 2,
  level: Boxes([(min: (0, 3, 0), max: (30, 3.2, 30)), (min: (13, -1, 13), max: (17, 0, 17))]),
  agents: [(name: "low", at: (15, 0, 15)), (name: "high", at: (2, 3.2, 2), go_to: (9, 3.2, 2)), (name: "far", at: (28, 3.2, 28))],
)`;

test("both views cut away what is over the chosen agent", async (context) => {
  const page = await openScenario(context, CELLAR);
  await page.click("#agents >> text=high");
  const hall = await colorAt(page, [30, 30], 25, 15);
  await page.click("#agents >> text=low");
  assert.deepEqual(await colorOf(page), AGENT_BLUE);
  assert.notDeepEqual(await colorAt(page, [30, 30], 25, 15), hall);
  await page.click("#follow");
  for (let step = 0; step < 8; step++) await page.keyboard.press("+");
  const open = await countPixels(page, "#scene", isAgentBlue);
  await page.fill("#cut", "5");
  const covered = await countPixels(page, "#scene", isAgentBlue);
  assert.ok(open > 2 * covered, `${open} pixels of it show under a low cut, and ${covered} under the hall`);
});

test("on zdm2.glb each agent's floor is its own", { skip: !publicLevel("zdm2.glb") && "SIDESTEP_DATA is not set" }, async (context) => {
  const page = await openScenario(context, `(seconds: 1, level: File(path: ${JSON.stringify(publicLevel("zdm2.glb"))}),
    agents: [(name: "low", at: (11, -3.6, 1)), (name: "high", at: (15.5, -0.4, 3))])`);
  for (const [name, height] of /** @type {const} */ ([["low", -3.6], ["high", -0.4]])) {
    await page.click(`#agents >> text=${name}`);
    const floor = Number((await page.locator("#floor option:checked").textContent())?.match(/\((.*) m/)?.[1]);
    assert.ok(height - 2 < floor && floor < height + 0.5, `${name} is shown on a floor at ${floor} m`);
  }
});

test("a lobbed grenade is plain, and a route on the floor above is faint", async (context) => {
  const page = await openScenario(context, `(seconds: 3,
    level: Boxes([(min: (0, -1, 0), max: (16, 0, 16)), (min: (0, 3, 0), max: (16, 3.2, 4))]),
    agents: [(name: "a", at: (1, 0, 15)), (name: "b", at: (15, 0, 15)), (name: "above", at: (1, 3.2, 2), go_to: (15, 3.2, 2))],
    grenades: [(name: "frag", at: (8, 1, 8), velocity: (0, 10, 0), fuse: 2.8, blast_radius: 1)])`);
  await page.selectOption("#view", "plan");
  await page.fill("#scrub", "60");
  assert.deepEqual([await page.inputValue("#floor"), await colorOf(page)], ["0", [255, 255, 255]]);
  const [, faint] = await colorAt(page, [16, 16], 12, 2);
  await page.keyboard.press("PageUp");
  assert.ok((await colorAt(page, [16, 16], 12, 2))[1] > 1.5 * faint);
});

test("a sight line ends at the wall that gives cover", async (context) => {
  const page = await openScenario(context, `(seconds: 2, level: Tiles(size: 4, rows: ["...", ".#.", "..."]),
    agents: [(name: "a", at: (10, 0, 6))], grenades: [(name: "frag", at: (2, 0.05, 6), fuse: 1.9, blast_radius: 11)])`);
  await page.selectOption("#view", "plan");
  await page.fill("#scrub", "60");
  assert.deepEqual(await colorAt(page, [12, 12], 4, 6), [0xe8, 0xed, 0xf4]);
});

test("without WebGL the plan is the only view", async (context) => {
  const page = await openScenario(context, ROOM);
  await page.addInitScript(`const own = HTMLCanvasElement.prototype.getContext;
    HTMLCanvasElement.prototype.getContext = function (kind) { return kind === "2d" ? own.call(this, kind) : null; };`);
  await page.reload();
  assert.ok(await page.isHidden("#scene"));
  assert.deepEqual(await colorOf(page), AGENT_BLUE);
});

test("a scenario with only a level shows it", async (context) => {
  const page = await openScenario(context, '(seconds: 1, level: Tiles(size: 4, rows: ["...", ".#.", "..."]))');
  assert.deepEqual(await colorOf(page), [0x66, 0x74, 0x8a]);
  for (const key of ["]", "End", "l", "f"]) await page.keyboard.press(key);
  assert.equal(await page.textContent("#clock"), "1.00 s");
});

const SLOW = `Scenario(seconds: 5, level: Tiles(size: 4, rows: ["......", "......", "......", "......"]),
  profiles: {"slow": (senses: (reaction: 1.5))},
  agents: [(name: "other", at: (22, 0, 2)), (name: "guard", at: (6, 0, 6), profile: "slow")],
  grenades: [(name: "frag", at: (6, 0.05, 5), fuse: 2, blast_radius: 5)],
  vehicles: [(name: "truck", at: (3, 0, 14.5), heading_deg: 90, speed: 3, start: 3)])`;

test("a blow's pin shows its victim and what it was doing, and the reason stays", async (context) => {
  const page = await openScenario(context, SLOW);
  await page.click("#pins [data-kind=hurt]");
  assert.deepEqual([await page.textContent("#name"), await page.textContent("#clock")], ["guard", "2.00 s"]);
  assert.match(await page.innerText("#doing"), /dodging frag/);
  await page.keyboard.press("End");
  assert.match(await page.innerText("#blows"), /from frag: \w+/);
});

test("things are found by name and followed, and events are filtered", async (context) => {
  const page = await openScenario(context, SLOW);
  await page.keyboard.press("/");
  await page.keyboard.type("TRU\n");
  assert.deepEqual([await page.textContent("#name"), await page.textContent("#clock")], ["truck", "3.00 s"]);
  for (const key of ["l", "End"]) await page.keyboard.press(key);
  assert.deepEqual(await colorOf(page, -4, 4), [0xdf, 0xe5, 0xee]);
  await page.selectOption("#event-kind", "note");
  await page.fill("#event-words", "guard noticed");
  assert.deepEqual(await page.locator("#events span:last-child").allTextContents(), ["guard noticed frag", "guard noticed truck"]);
});

test("shortcuts work after a menu, on an event, with Caps Lock and with AltGr", async (context) => {
  const page = await openReplay(context, ["demo", "floors"]);
  for (const [menu, clock] of [["#floor", "0.02 s"], ["#speed", "0.03 s"]]) {
    await page.locator(menu).press("ArrowRight");
    assert.equal(await page.textContent("#clock"), clock);
  }
  assert.deepEqual([await page.inputValue("#floor"), await page.inputValue("#speed")], ["0", "1"]);
  await page.dispatchEvent("body", "keydown", { key: "]", ctrlKey: true, altKey: true });
  await page.dispatchEvent("body", "keydown", { key: "L" });
  assert.equal(await page.getAttribute("#follow", "aria-pressed"), "true");
  await page.locator("#events button").first().click();
  await page.keyboard.press("Space");
  assert.equal(await page.textContent("#play"), "Pause");
});

test("a long run has danger and a reason just before a short fuse ends", async (context) => {
  const page = await openScenario(context, `(seconds: 600, level: Tiles(size: 4, rows: ["...", "...", "..."]),
    agents: [(name: "a", at: (7, 0, 6))], grenades: [(name: "frag", at: (6, 0.05, 6), start: 300.2, fuse: 0.6, blast_radius: 4)])`);
  await page.keyboard.press("]");
  await page.fill("#scrub", String(300.7 * 60));
  assert.match(await page.innerText("#reasons"), /frag\n\w+/);
  const [red, green] = await colorAt(page, [12, 12], 5, 7);
  assert.ok(red > 1.5 * green);
});

test("keys and fingers pan and zoom at 420 px", async (context) => {
  const page = await openScenario(context, ROOM, [], { viewport: { width: 420, height: 800 }, hasTouch: true });
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 420);
  await page.keyboard.press("d");
  assert.deepEqual(await colorOf(page, -60), AGENT_BLUE);
  const [[x, y], session] = [await pixelOf(page, [12, 12], 6, 6), await page.context().newCDPSession(page)];
  /** @param {number[][]} moves Each finger's pixels right of the middle. */
  const touch = async (...moves) => {
    for (const [at, fingers] of [...moves, []].entries()) {
      const touchPoints = fingers.map((right, id) => ({ x: x + right, y, id }));
      await session.send("Input.dispatchTouchEvent", { type: at === 0 ? "touchStart" : at < moves.length ? "touchMove" : "touchEnd", touchPoints });
    }
  };
  await touch([40], [70], [100]);
  assert.deepEqual(await colorOf(page), AGENT_BLUE);
  assert.notDeepEqual(await colorOf(page, 17), AGENT_BLUE);
  await touch([-30, 30], [-60, 60], [-120, 120]);
  assert.deepEqual(await colorOf(page, 17), AGENT_BLUE);
});
