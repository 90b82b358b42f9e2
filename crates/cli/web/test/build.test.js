// Builds scenarios in `sidestep edit`, and plays them.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { openEditor, sidestep } from "./browser.js";

/** @import { TestContext } from "node:test" */

const EMPTY = `// Nothing yet.
Scenario(
    seconds: 4, // long enough
    level: Tiles(size: 4, rows: [
        "......", // north
        "......",
        "......",
        "......",
    ]),
)
`;

/**
 * @param {TestContext} context
 * @param {Record<string, string>} files
 */
async function openBuilder(context, files = { "s.ron": EMPTY }) {
  const editor = await openEditor(context, files, { size: [24, 16] });
  const { page, field, drag, settle } = editor;
  await page.selectOption("#view", "plan");
  await page.click("#build-tab");
  const isTaken = async () => {
    await settle();
    assert.equal(await page.textContent("#problem"), "");
  };
  return {
    ...editor,
    /** @type {(word: string, place?: [number, number]) => Promise<void>} */
    async add(word, place) {
      await field(`Add ${word}`).click();
      if (place) await drag(place);
      await isTaken();
    },
    /** @type {(label: string, choice?: string) => Promise<void>} Clicks a control, or chooses in a menu. */
    async use(label, choice) {
      await (choice ? field(label).selectOption({ label: choice }) : field(label).click());
      await isTaken();
    },
    /** What `sidestep run` says of a file. */
    run: (name = "s.ron") => JSON.parse(execFileSync(sidestep, ["run", name, "--json"], { cwd: editor.folder, encoding: "utf8" })),
  };
}

test("an encounter is built from an empty level", async (context) => {
  const { page, add, use, type, drag, says, save, read, run } = await openBuilder(context);
  await add("agent", [10, 8]);
  await type("name", "guard");
  await add("expectation");
  await add("grenade", [3, 8]);
  const meter = (0.96 * ((await page.locator("#map").boundingBox())?.width ?? 0)) / 24;
  await drag([3 + 44 / meter, 8], [9, 8]);
  await says("#events", "guard began to evade grenade 1");
  await page.click("#brushes >> text=wall");
  await drag([18, 2], [18, 6]);
  await page.keyboard.press("Escape");
  await use("Thing to edit", "guard");
  await use("profile", "veteran");
  await use("profile", "reference");
  await save();
  // From 1.5 m up at 0.6 rad, 6.75 m/s lands 6 m off.
  const [, across, up] = read("s.ron").match(/velocity: \(([\d.]+), ([\d.]+), -?0\.0\d?\)/) ?? [];
  assert.ok(Math.abs(Math.hypot(Number(across), Number(up)) - 6.8) < 0.15, read("s.ron"));
  assert.equal(read("s.ron").replace(/, velocity: .*?\)/, ""), `// Nothing yet.
Scenario(
    seconds: 4, // long enough
    level: Tiles(size: 4, rows: [
        "....#.", // north
        "....#.",
        "......",
        "......",
    ]),
    agents: [
        (name: "guard", at: (10.0, 0.0, 8.0), profile: "reference"),
    ],
    expect: [
        Unhurt("guard"),
    ],
    grenades: [
        (name: "grenade 1", at: (3.0, 1.5, 8.0), fuse: 2.5, blast_radius: 5.0),
    ],
)
`);
  assert.deepEqual(run().failed, []);
});

test("every kind of thing is added with all its fields, copied, deleted and undone", async (context) => {
  const level = "(seconds: 1, level: Boxes([(min: (0, -1, 0), max: (24, 0, 16))]))";
  const { page, add, use, drag, settle, save, read } = await openBuilder(context, { "s.ron": level });
  const count = () => page.locator("#entry option").count();
  const words = ["player", "agent", "grenade", "vehicle", "shot", "gun", "link", "box", "event", "expectation"];
  for (const [at, word] of words.entries()) {
    const [before, hasPlace] = [await count(), at < 8];
    await add(word, hasPlace ? [2 + 2.5 * at, 3] : undefined);
    const labels = await page.locator("#fields [type=checkbox], #fields button").evaluateAll((all) => all.map((it) => it.ariaLabel));
    for (const label of labels.filter((it) => !/^remove|fuse|blast_radius/.test(it ?? ""))) await use(label ?? "");
    await page.click("#copy");
    if (hasPlace) await drag([2 + 2.5 * at, 12]);
    await settle();
    assert.deepEqual([await count(), await page.textContent("#problem")], [before + 2, ""], word);
    await page.click("#delete");
    await settle();
    assert.equal(await count(), before + 1, word);
  }
  await use("Thing to edit", "1 s: agent 1, Stun");
  for (const who of ["agent 1", "player 1", "vehicle 1", "grenade 1"]) {
    await use("who", who);
    for (const does of await page.getByLabel("does", { exact: true }).locator("option").allTextContents()) await use("does", does);
  }
  await save();
  while (await page.isEnabled("#undo")) await page.click("#undo").then(settle);
  await save();
  assert.equal(read("s.ron"), level);
});

const CHASE = `(seconds: 3, level: Tiles(size: 8, rows: ["...", "..."]),
  agents: [(name: "a", at: (6, 0, 4), chase: "p")], // hunts
  players: [(name: "p", speed: 1, path: [(16, 0, 10), (18, 0, 10)])],
  events: [(time: 1, who: "p", does: Dodge), (time: 2, who: "a", does: Stun(seconds: 1))],
  expect: [Catches("a", 3), Unhurt("a")])`;

test("what names a thing follows its new name, and goes with it", async (context) => {
  const { page, use, type, drag, settle, save, read } = await openBuilder(context, { "s.ron": CHASE });
  await drag([16, 10]);
  await drag([18, 10], [20, 6]);
  await type("name", 'the "one"');
  await save();
  assert.equal(read("s.ron"), CHASE.replaceAll('"p"', '"the \\"one\\""').replace("(18, 0, 10)", "(20.0, 0, 6.0)"));
  await page.click("#delete");
  await settle();
  await use("Thing to edit", "a");
  await drag([6, 4 + (44 * 24) / (0.96 * ((await page.locator("#map").boundingBox())?.width ?? 0))], [12, 4]);
  await save();
  assert.match(read("s.ron"), /\(6, 0, 4\), heading_deg: 90.0\)\], \/\/ hunts\n {2}players: \[\],\n.*\[\(time: 2.*\n.*\[Unhurt/);
  for (const keys of ["Control+z", "Control+z", "Control+z", "Control+z", "Control+Shift+Z"]) await page.keyboard.press(keys);
  await save();
  assert.equal(read("s.ron"), CHASE.replace("(18, 0, 10)", "(20.0, 0, 6.0)"));
});

test("a thing is placed and dragged in 3D", async (context) => {
  const { page, field, settle, save, read } = await openBuilder(context);
  await page.selectOption("#view", "solid");
  await field("Add agent").click();
  await page.click("#scene");
  await settle();
  const box = await page.locator("#scene").boundingBox();
  assert.ok(box);
  await page.mouse.down();
  await page.mouse.move(box.x + box.width / 2 + 100, box.y + box.height / 2, { steps: 3 });
  await page.mouse.up();
  await save();
  const [x, y, z] = JSON.parse(`[${read("s.ron").match(/at: \((.*?)\)/)?.[1]}]`);
  // The view is turned by 0.3 rad, and began on (12, 0, 8).
  assert.ok(x > 14 && y === 0 && Math.abs(Math.atan2(8 - z, x - 12) - 0.3) < 0.05, read("s.ron"));
});

test("lists and position queries are edited in place", async (context) => {
  const profile = '(moves: [\n  // left\n  (tag: "dive", direction_deg: 90, distance: 2, duration: 0.4),\n])';
  const scene = EMPTY.replace(/\)\n$/, 'agents: [(name: "a", at: (9, 0, 9), profile: "p.ron", take_cover: (from: [], within: 9))],\n)');
  const { page, use, type, settle, save, read, run } = await openBuilder(context, { "s.ron": scene, "p.ron": profile });
  await use("Thing to edit", "a");
  await page.click("#own-query");
  await settle();
  await type("query.curves[0].points[1] factor", "0.25");
  await use("remove query.when[2]");
  await page.click("#tune-tab");
  await page.fill("#filter", "moves");
  await type("moves[0].distance", "3");
  await page.fill("#filter", "dodge.choice");
  await use("add to dodge.choice.curves");
  await use("add to dodge.choice.curves[0].points");
  await save();
  const curve = "dodge: (choice: (curves: [(input: Distance, points: [(0.0, 1.0), (1.0, 1.0)])]))";
  assert.equal(read("p.ron"), profile.replace("distance: 2", "distance: 3.0").replace(/\)$/, `, ${curve})`));
  assert.match(read("s_cover_1.ron"), /^\/\/ Hides[^]*\(15, 0\.25\)/);
  assert.doesNotMatch(read("s_cover_1.ron"), /Above\(FriendDistance/);
  assert.ok(read("s.ron").includes('query: "s_cover_1.ron"') && run().agents.length === 1);
});

test("the designer runs, throws and drives, moves a slider, and keeps the run", async (context) => {
  const { page, says, type, settle, read, folder } = await openEditor(context, {}, { command: ["play"] });
  await says("#hud", "Press a key to begin");
  /** Holds a key until the chosen thing's facts match. @type {(key: string, facts: RegExp) => Promise<void>} */
  const hold = async (key, facts) => {
    await page.keyboard.down(key);
    await says("#facts", facts);
    await page.keyboard.up(key);
  };
  await page.selectOption("#view", "plan");
  await page.selectOption("#profile", "hunter");
  await type("body.speed value", "0.5");
  await page.locator("#editor input:focus").blur();
  await hold("w", /^\(5\.0, 0\.0, 1[0-7]\./);
  await page.keyboard.press("e");
  await says("#hud", "get out");
  await hold("w", /^\((1[2-9]|[2-4]\d)\./);
  await page.click("#map");
  await says("#events", "noticed grenade 1");
  await page.click("#agents >> text=north hunter");
  await says("#facts", / 0\.[0-6] m\/s/);
  await page.keyboard.press("Escape");
  await says("#events", "grenade 1 exploded");
  await page.click("#keep");
  await settle();
  await says("#notice", "Kept as sidestep-arena_run_1.ron.");
  assert.match(read("sidestep-arena_run_1.ron"), /^\/\/ A yard[^]*speed: 0\.5[^]*Ride\(vehicle: "jeep"\)|Ride\(vehicle: "jeep"\)[^]*speed: 0\.5/);
  execFileSync(sidestep, ["run", "sidestep-arena_run_1.ron"], { cwd: folder });
});

test("a scenario with no player gets one", async (context) => {
  const { page, says } = await openEditor(context, { "s.ron": EMPTY });
  await page.click("#start");
  await says("#name", "player 1");
  await page.click("#stop");
  await page.click("#discard");
  await page.locator("#start", { hasText: "Be the player" }).waitFor();
  assert.ok(await page.isDisabled("#save"));
});
