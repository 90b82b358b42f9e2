// Drives `sidestep edit` as a designer would.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { browser, folder, sidestep } from "./browser.js";

const ODD_NAME = "</script><b>x";
/** The view is centered on the room, and so on the agent that stands in its middle. */
const ROOM = `Scenario( // a small room
  version: 1, seconds: 2,
  level: Tiles(size: 4, rows: ["...", "...", "..."]),
  profiles: {"<b>unused": ()},
  agents: [(name: "${ODD_NAME}", at: (6, 0, 6), profile: "guard.ron")], // in the middle
  grenades: [(name: "frag", at: (6, 0.05, 4), fuse: 1.5, blast_radius: 4)],
)`;
const GUARD = `// Keeps the gate.
Profile(
    senses: (
        reaction: 0.25, // quick
    ), /* the rest is as in reference */
)
`;
const [room, guard] = ["room.ron", "guard.ron"].map((name) => join(folder, name));

/** @param {import("node:test").TestContext} context */
async function edit(context) {
  writeFileSync(room, ROOM);
  writeFileSync(guard, GUARD);
  const server = spawn(sidestep, ["edit", room], { stdio: ["ignore", "pipe", "inherit"] });
  context.after(() => server.kill());
  const [line] = await once(server.stdout, "data");
  const page = await browser.newPage({ reducedMotion: "reduce" });
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  context.after(() => page.close().then(() => assert.deepEqual(faults, [])));
  await page.goto(String(line).split(" ")[1]);
  await page.selectOption("#profile", "guard.ron");
  /** @type {(id: string, hasText: string) => Promise<void>} */
  const says = (id, hasText) => page.locator(id, { hasText }).waitFor();
  await says("#summary", "1 of 1 unhurt");
  return { page, says };
}

test("a slider changes the outcome, and saving keeps the comments", async (context) => {
  const { page, says } = await edit(context);
  await page.getByRole("slider", { name: "senses.reaction", exact: true }).fill("550");
  await says("#summary", "0 of 1 unhurt");
  await says("#before", "0 now, 1 in the earlier run");
  assert.equal(readFileSync(guard, "utf8"), GUARD);
  await page.locator('#map[aria-busy="false"]').waitFor();
  const value = await page.getByLabel("senses.reaction value").inputValue();
  await page.click("#save");
  await says("#notice", "Saved guard.ron.");
  assert.equal(readFileSync(guard, "utf8"), GUARD.replace("0.25", value));
  assert.equal(readFileSync(room, "utf8"), ROOM);
  await says("#home", ODD_NAME);
  assert.equal(await page.locator("b").count(), 0);
});

test("a dragged agent starts elsewhere", async (context) => {
  const { page, says } = await edit(context);
  const box = await page.locator("#map").boundingBox();
  assert.ok(box);
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  const meter = (0.96 * Math.min(box.width, box.height)) / 12;
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + 2 * meter, y + 3 * meter, { steps: 4 });
  await page.mouse.up();
  await page.keyboard.press("Control+s");
  await says("#notice", "Saved room.ron.");
  assert.equal(readFileSync(room, "utf8"), ROOM.replace("(6, 0, 6)", "(8.0, 0, 9.0)"));
});

test("the page follows a file through a fault and back", async (context) => {
  const { page, says } = await edit(context);
  writeFileSync(guard, GUARD.replace("reaction", "reacton"));
  await says("#problem", "did you mean `reaction`?");
  await says("#summary", "1 of 1 unhurt");
  writeFileSync(guard, GUARD.replace("0.25", "2"));
  await says("#summary", "0 of 1 unhurt");
  assert.equal(await page.textContent("#problem"), "");
  assert.equal(await page.getByLabel("senses.reaction value").inputValue(), "2");
});
