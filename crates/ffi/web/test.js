// Needs the path of sidestep_ffi.wasm in SIDESTEP_WASM.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { enums, structs } from "./layout.js";
import { World } from "./sidestep.js";

const wasm = process.env.SIDESTEP_WASM ?? assert.fail("set SIDESTEP_WASM");
const module = await WebAssembly.compile(readFileSync(wasm));

/** @param {string} name */
const beside = (name) => fileURLToPath(new URL(name, import.meta.url));
/** @param {string} name */
const plain = (name) => name.replaceAll("_", "").toLowerCase();
const at = (x = 0, z = 0, y = 0) => ({ x, y, z });
const yard = () =>
  World.create(module, { vertices: [0, 0, 0, 0, 0, 40, 40, 0, 40, 40, 0, 0], indices: [0, 1, 2, 0, 2, 3] });

test("the module asks its host for nothing: no clock, thread or file", () => {
  assert.deepEqual(WebAssembly.Module.imports(module), []);
});

test("the layouts are the header's", () => {
  const header = readFileSync(beside("../include/sidestep.h"), "utf8").replace(/(\/\/|#).*/g, "");
  for (const [name, values] of Object.entries(enums)) {
    const body = header.match(`enum Sidestep${name}\\s[^}]*`)?.[0] ?? "";
    const theirs = [...body.matchAll(/(\w+) = (\d+)/g)].map(([, key, value]) => plain(key) + value);
    assert.deepEqual(values.map((value, index) => plain(`Sidestep${name}${value}${index}`)), theirs);
  }
  /** @param {string} type */
  const kind = (type) =>
    type in enums ? "u32" : ({ uint32_t: "u32", uint64_t: "u64", Id: "u64", float: "f32" })[type] ?? type;
  for (const [name, fields] of Object.entries(structs)) {
    const body = header.match(`[^{]*} Sidestep${name};`)?.[0] ?? "";
    const theirs = [...body.matchAll(/(?:Sidestep)?(\w+) (\w+);/g)].map(([, type, key]) => [plain(key), kind(type)]);
    const ours = Object.entries({ size: "u32", ...fields }).map(([key, type]) => [plain(key), kind(type)]);
    assert.deepEqual(ours, theirs);
  }
});

test("in the scene, agents escape a grenade, leave a truck's lane and cut off a player", () => {
  const printed = execFileSync(process.execPath, [beside("scene.js"), wasm], { encoding: "utf8" });
  const [dodger, walker] = JSON.parse(printed.trimEnd().split("\n").at(-1) ?? "");
  assert.ok(Math.hypot(dodger.x - 256, dodger.y - 640) > 5.3 * 32);
  assert.ok(Math.abs(walker.y - 160) > 1.3 * 32);
  assert.match(printed, /agent 2 playerReached/);
  assert.doesNotMatch(printed, /trapped/);
});

test("orders, profiles and danger", async () => {
  const world = await yard();
  world.loadProfile("base.ron", "(body: (speed: 2))");
  const guard = world.addAgent(world.loadProfile("guard.ron", '(extends: "base")'), { position: at(2, 2) });
  const next = () => (world.update(0.1), world.advice([guard])[0]);
  world.goTo(guard, at(9, 2));
  assert.ok(Math.abs(next().velocity.x - 2) < 0.01);
  world.follow(guard, [at(2, 2), at(2, 9)], 2);
  assert.equal(next().path, "go");
  world.cancelOrder(guard);
  assert.equal(next().action, "none");

  const gas = world.addArea({ shape: "box", position: at(24, 24), width: 24, length: 24, duration: 9, damage: 5 });
  world.update(0);
  assert.deepEqual(world.dangerAt([at(20, 20), at(5, 5)]).map((it) => it.threat), [gas, 0n]);
  // The default cells are 0.25 m wide, so the list outgrows its first buffer.
  assert.ok(world.debugShapes().filter((it) => it.thing === gas).length >= 96 * 96);
  world.setLearning(false);
  assert.throws(() => world.learnedKind(gas), /no projectile or vehicle/);
  assert.match(world.explain(guard, gas), /^it was still reacting .* s\)$/);
});

test("a budget defers work, and another world goes on from a save", async () => {
  const [world, other] = [await yard(), await yard()];
  const frag = world.loadThreatKind("frag");
  const grenades = [at(9, 9, 0.05), at(30, 30, 0.05)].map((position) => world.addThreat(frag, { position }));
  world.setBudget(1);
  world.update(0);
  assert.equal(world.stats().deferredThreats, 1);
  world.setBudget(Infinity);
  world.update(0);
  other.restore(world.save());
  assert.deepEqual(other.dangerAt([at(9, 10), at(30, 31)]).map((it) => it.threat), grenades);
  world.update(0.5);
  other.restoreOnAnyLevel(world.save());
  assert.deepEqual(other.dangerAt([at(9, 10)]), world.dangerAt([at(9, 10)]));
});

test("bad input throws, and the world carries on", async () => {
  const world = await yard();
  const guard = world.addAgent(world.loadProfile("soldier"), { position: at(2, 2) });
  assert.throws(() => world.observe([guard], [{ position: at(NaN) }]), { status: "invalid", message: /position/ });
  assert.throws(() => world.loadProfile("a.ron", '(extends: "nobody")'), { message: /a\.ron:1:.*nobody/ });
  assert.throws(() => world.addArea(JSON.parse('{"shape": "star"}')), /one of circle/);
  world.remove([guard]);
  assert.throws(() => world.advice([guard]), { status: "unknown" });
  assert.deepEqual(world.advice([]), []);
  await assert.rejects(World.create(module, { rows: ["..", "."], tileSize: 1 }), /row 2/);
  await assert.rejects(World.create(module, { baked: new Uint8Array(40) }), { status: "file" });
});
