import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { World } from "../sidestep.js";
import { at, module, wasm, yard } from "./yard.js";

const beside = (name) => fileURLToPath(new URL(name, import.meta.url));

test("the module asks its host for nothing: no clock, thread or file", () => {
  assert.deepEqual(WebAssembly.Module.imports(module), []);
});

test("a world has a method for each call that the module exports", async () => {
  const world = await yard();
  const camel = (name) => name.slice("sidestep_".length).replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  const calls = WebAssembly.Module.exports(module).map((it) => it.name).filter((it) => it.startsWith("sidestep_"));
  assert.deepEqual(calls.map(camel).filter((name) => !(name in world)).sort(), [
    "alloc", "free", "lastError", "version", "worldEmpty", "worldFree", "worldFromBaked", "worldFromTiles",
    "worldFromTriangles", "worldWithPhysics",
  ]);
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
  assert.throws(() => world.remove(guard), /must be an array/);
  assert.throws(() => world.dangerAt(at(1, 1)), /must be an array/);
  assert.throws(() => world.setTeam(guard, -1), /`team` must be a whole number/);
  assert.throws(() => world.setBusy(guard, null), /`seconds` must be a number/);
  world.remove([guard]);
  assert.throws(() => world.advice([guard]), { status: "unknown" });
  assert.deepEqual(world.advice([]), []);
  await assert.rejects(World.create(module, { rows: ["..", "."], tileSize: 1 }), /row 2/);
  await assert.rejects(World.create(module, { baked: new Uint8Array(40) }), { status: "file" });
});

test("null is left out, and bytes may be a buffer", async () => {
  const world = await World.create(module, { baked: (await yard()).worldToBaked().buffer });
  world.addThreat(world.loadThreatKind("frag", null), { position: at(9, 9, 0.05), velocity: null, fuse: null }, null);
  world.update(0);
  world.restore(world.save().buffer);
  assert.ok(world.dangerAt([at(9, 10)])[0].time > 1);
});
