// Tunes profiles and drags starts in `sidestep edit`, while files change and the server stalls.

import assert from "node:assert/strict";
import { createServer, connect } from "node:net";
import { once } from "node:events";
import { test } from "node:test";
import { openEditor, publicLevel } from "./browser.js";

const ODD_NAME = "</script><b>x";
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
const SQUAD = `(seconds: 1, level: Tiles(size: 2, rows: ["......", "......", "......", "......", "##.###", "......"]),
  agents: [(name: "old", at: (3, 0, 3), profile: "guard.ron"), (name: "new", at: (9, 0, 3), profile: "rookie.ron"),
    (name: "third", at: (6, 0, 3)), (name: "far", at: (1, 0, 11))])`;
const FAMILY = { "squad.ron": SQUAD, "guard.ron": '(custom: {"patrol": (settings: {"nerve": 0.5})})', "rookie.ron": '(extends: "guard.ron")' };

/** @param {import("node:test").TestContext} context */
async function openRoom(context) {
  const editor = await openEditor(context, { "room.ron": ROOM, "guard.ron": GUARD });
  await editor.page.selectOption("#profile", "guard.ron");
  return editor;
}

test("a slider changes the outcome, and saving keeps the comments", async (context) => {
  const { page, says, field, read } = await openRoom(context);
  await field("senses.reaction").fill("550");
  await says("#summary", "0 of 1 unhurt");
  await says("#before", "0 now, 1 in the earlier run");
  assert.equal(read("guard.ron"), GUARD);
  await page.locator('#map[aria-busy="false"]').waitFor();
  const value = await field("senses.reaction value").inputValue();
  await page.click("#save");
  await says("#notice", "Saved guard.ron.");
  assert.deepEqual([read("guard.ron"), read("room.ron")], [GUARD.replace("0.25", value), ROOM]);
  await says("#home", ODD_NAME);
  assert.equal(await page.locator("b").count(), 0);
});

test("an agent that is dragged at the end of the run starts where it is let go", async (context) => {
  const { page, drag, save, read } = await openRoom(context);
  for (const key of ["End", "]"]) await page.locator("body").press(key);
  const [x, , z] = JSON.parse((await page.innerText("#facts")).replace(/\((.*)\).*/, "[$1]"));
  assert.ok(Math.hypot(x - 6, z - 6) > 2);
  await drag([x, z], [9, 10]);
  await save();
  assert.equal(read("room.ron"), ROOM.replace("(6, 0, 6)", "(9.0, 0, 10.0)"));
});

test("what is dragged onto stairs stands on them", async (context) => {
  const stairs = `(seconds: 1, level: Boxes([(min: (0, -1, 0), max: (12, 0, 12)), (min: (4, 0, 4), max: (10, 1.2, 8), stairs: PlusX)]),
    agents: [(name: "a", at: (2, 0, 6))], grenades: [(name: "g", at: (10, 1, 10), fuse: 0.9, blast_radius: 0.1)])`;
  const { drag, save, read } = await openEditor(context, { "s.ron": stairs });
  await drag([2, 6], [8.5, 5]);
  await drag([10, 10], [6.5, 7]);
  await save();
  // Each step is 1 m deep and 0.2 m high.
  assert.equal(read("s.ron"), stairs.replace("(2, 0, 6)", "(8.5, 1.0, 5.0)").replace("(10, 1, 10)", "(6.5, 1.6, 7.0)"));
});

test("on dungeon.obj an agent keeps to the ground wherever it is dragged", { skip: !publicLevel("dungeon.obj") && "SIDESTEP_DATA is not set" }, async (context) => {
  const scene = `(seconds: 2, level: File(path: ${JSON.stringify(publicLevel("dungeon.obj"))}), agents: [(name: "a", at: (20, 10, -52))])`;
  const { page, drag, says } = await openEditor(context, { "s.ron": scene }, { size: [16, 16] });
  await drag([8, 8], [8, 2.9]);
  for (const key of ["End", "]"]) await page.keyboard.press(key);
  await says("#facts", /^\(20\.0, 11\.[23], -57\.1\).* 0\.0 damage/);
});

test("the page follows a file through a fault and back", async (context) => {
  const { page, says, field, write } = await openRoom(context);
  write("guard.ron", GUARD.replace("reaction", "reacton"));
  await says("#problem", "did you mean `reaction`?");
  await says("#summary", "1 of 1 unhurt");
  write("guard.ron", GUARD.replace("0.25", "2"));
  await says("#summary", "0 of 1 unhurt");
  assert.equal(await page.textContent("#problem"), "");
  assert.equal(await field("senses.reaction value").inputValue(), "2");
});

test("a number is taken as it is typed, stepped or saved", async (context) => {
  const { page, says, field, type, save, read } = await openRoom(context);
  await field("senses.reaction value").press("ArrowUp");
  await save();
  assert.equal(read("guard.ron"), GUARD.replace("0.25", "0.26"));
  await field("senses.reaction value").fill("1,5");
  await save();
  assert.equal(read("guard.ron"), GUARD.replace("0.25", "1.5"));
  await type("senses.reaction value", "1,500");
  await says("#problem", "may be 1500 or 1.500");
  await type("body.speed value", "3");
  await field("senses.reaction value").fill("-1");
  await page.keyboard.press("Control+s");
  await says("#problem", "senses.reaction");
  assert.equal(read("guard.ron"), GUARD.replace("0.25", "1.5"));
});

test("a clicked agent brings up its profile, and its own value stays", async (context) => {
  const { page, says, field, type, drag, save, read } = await openEditor(context, FAMILY);
  await drag([3, 3]);
  await says("#home", /For old\. Through rookie\.ron, for new/);
  await type("body.speed value", "6");
  await drag([9, 3]);
  assert.equal(await page.inputValue("#profile"), "rookie.ron");
  for (const speed of ["5", "6"]) await type("body.speed value", speed);
  await drag([3, 3]);
  await type("body.speed value", "3");
  await drag([9, 3]);
  assert.equal(await field("body.speed value").inputValue(), "6");
  await save();
  assert.equal(read("rookie.ron"), '(extends: "guard.ron", body: (speed: 6))');
});

test("a custom setting moves by small steps, and goes when the file drops it", async (context) => {
  const { page, says, field, settle, write, read } = await openEditor(context, FAMILY);
  await page.selectOption("#profile", "rookie.ron");
  await page.fill("#filter", "nerve");
  await field('custom["patrol"].settings["nerve"]').press("ArrowRight");
  await settle();
  assert.equal(await field('custom["patrol"].settings["nerve"] value').inputValue(), "0.502");
  write("guard.ron", "()");
  await says("#problem", "nerve");
  await page.keyboard.press("Control+s");
  await settle();
  assert.deepEqual([read("guard.ron"), read("rookie.ron")], ["()", FAMILY["rookie.ron"]]);
});

test("a file that leaves no room for an unsaved value is not called broken", async (context) => {
  const { page, says, field, type, settle, write } = await openEditor(context, FAMILY);
  await page.selectOption("#profile", "guard.ron");
  await type("body.radius value", "1.5");
  write("squad.ron", SQUAD.replace("(3, 0, 3)", "(5, 0, 9)"));
  await says("#problem", /no room for `body.radius`/);
  await page.click("#revert");
  await settle();
  assert.deepEqual([await page.textContent("#problem"), await field("body.radius value").inputValue()], ["", "0.3"]);
});

test("a wall that is put on one of three drags drops only that one", async (context) => {
  const { says, drag, save, write, read } = await openEditor(context, FAMILY);
  for (const x of [3, 6, 9]) await drag([x, 3], [x, 5]);
  const theirs = SQUAD.replace('"......", "......", "......", ', '"......", "......", "....#.", ');
  write("squad.ron", theirs);
  await says("#problem", /^[^"]*the start of "new": .* inside a wall[^"]*$/);
  await save();
  assert.equal(read("squad.ron"), theirs.replace("(3, 0, 3)", "(3, 0, 5.0)").replace("(6, 0, 3)", "(6, 0, 5.0)"));
});

test("a server that stalls or ends is told of", async (context) => {
  const { page, server, says, field } = await openRoom(context);
  server.kill("SIGSTOP");
  await field("senses.reaction").fill("550");
  await says("#stale", "out of date");
  server.kill("SIGCONT");
  await says("#summary", "0 of 1 unhurt");
  assert.ok(await page.isHidden("#stale"));
  server.kill();
  await says("#stale", "does not answer");
});

test("the page works through a forwarded port", async (context) => {
  const { page, address, says, field } = await openRoom(context);
  const forwarder = createServer((near) => {
    const far = connect(Number(new URL(address).port), "127.0.0.1");
    near.on("error", () => far.destroy()).pipe(far.on("error", () => near.destroy())).pipe(near);
  });
  await once(forwarder.listen(0, "127.0.0.1").unref(), "listening");
  await page.goto(`http://localhost:${/** @type {import("node:net").AddressInfo} */ (forwarder.address()).port}/`);
  await page.selectOption("#profile", "guard.ron");
  await field("senses.reaction").fill("550");
  await says("#summary", "0 of 1 unhurt");
});

test("a new profile goes to the chosen agent, and is deleted once nobody has it", async (context) => {
  const { page, says, type, settle, save, read } = await openEditor(context, FAMILY);
  await page.click("#agents >> text=old");
  await page.click("#extend");
  await says("#home", "For old. Saves to the scenario.");
  await type("body.speed value", "2");
  await save();
  assert.match(read("squad.ron"), /profile: "profile 1"[^]*\{"profile 1": \(extends: "guard.ron", body: \(speed: 2\)\)\}/);
  await page.click("#drop-profile");
  await says("#problem", 'there is no profile "profile 1"');
  await page.click("#build-tab");
  await page.getByLabel("profile", { exact: true }).selectOption("guard.ron");
  await settle();
  await page.click("#tune-tab");
  await page.selectOption("#profile", "profile 1");
  await page.click("#drop-profile");
  await save();
  assert.doesNotMatch(read("squad.ron"), /profile 1/);
});
