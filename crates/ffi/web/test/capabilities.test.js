import assert from "node:assert/strict";
import { test } from "node:test";

import { World } from "../sidestep.js";
import { apart, at, floor, guard, module, yard } from "./yard.js";

const pillar = () => World.create(module, { rows: ["........", "........", "....#...", "........", "........"], tileSize: 2 });
const near = (found, expected, slack) => assert.ok(Math.abs(found - expected) <= slack, `${found} is not ${expected}`);

test("parts stream in, a link joins them, and the origin shifts", async () => {
  const world = await World.create(module, { empty: true });
  const add = ({ vertices, indices }) => world.addPart(world.bakePart(vertices, indices, "level", 0));
  const [, far] = [add(floor(0, 10)), add(floor(13, 10))];
  assert.deepEqual(world.findRoute(at(2, 5), at(20, 5), 0.3, 5), []);
  const link = world.addLink({ start: at(9, 5), end: at(14, 5), duration: 0.5 }, "sprüng");
  const walker = guard(world, at(2, 5));
  world.goTo(walker.id, at(20, 5));
  assert.equal(walker.until((advice) => advice.action === "link").link, link);
  assert.equal(world.linkTag(link), "sprüng");
  assert.deepEqual(world.waypoints(walker.id).at(-1).position, at(20, 5));
  world.shiftOrigin(at(100, 0));
  assert.deepEqual(world.link(link).end, at(-86, 5));
  world.removeLink(link);
  world.removePart(far);
  assert.throws(() => world.link(link), { status: "unknown" });
  assert.throws(() => world.bakePart([], [], "water", 0), /one of level, navmesh, collision/);
});

test("routes keep off costly ground, and learn of a door under the budget", async () => {
  const world = await yard();
  const corners = () => world.findRoute(at(5, 20), at(35, 20), 0.3, 5).length;
  const mud = world.addCost(at(25, 25, 1), at(15, 15, -1), 8);
  assert.ok(corners() > 2);
  world.removeCost(mud);
  assert.equal(corners(), 2);
  world.update(0.1);
  world.queueObstacle([at(20, 0), at(20, 40), at(20, 40, 3), at(20, 0, 3)], [0, 1, 2, 0, 2, 3]);
  assert.ok(world.isBaking());
  world.finishBaking();
  assert.equal(corners(), 0);
});

test("a ring grows, a vehicle keeps to its path, and an arrow is dodged but not by its owner", async () => {
  const world = await yard();
  world.addArea({ shape: "ring", position: at(30, 30), length: 1, width: 1, growth: 2, duration: 9, damage: 50 });
  const truck = world.addVehicleOnPath(world.loadThreatKind("truck"), { position: at(5, 35) }, [at(15, 35), at(15, 25)], 5);
  world.update(0);
  near(world.dangerAt([at(35.5, 30)])[0].time, 2, 0.3);
  near(apart(world.threatForecast(truck, 3).at(-1).position, at(15, 30)), 0, 0.01);

  const [archer, victim] = [guard(world, at(5, 5)), guard(world, at(30, 5))];
  world.setTeam(victim.id, 1);
  const shot = { position: at(5, 5, 1.5), velocity: at(15, 0, 8) };
  const arrow = world.addOwnedThreat(world.loadThreatKind("arrow"), archer.id, shot);
  assert.equal(victim.until((advice) => advice.behavior === "dodge").threat, arrow);
  assert.match(world.explain(archer.id, arrow), /own/);
});

test("a line of fire pauses, and a friend in it is named", async () => {
  const world = await yard();
  const [gunner, friend] = [guard(world, at(5, 20)), guard(world, at(15, 20))];
  const line = { muzzle: at(5, 20, 1.4), aim: at(1, 0), cone: 0.1, range: 30, damagePerSecond: 50, burst: 1, pause: 2 };
  world.addLineOfFire(line);
  world.update(0);
  near(world.dangerAt([at(25, 20)], { from: 1.5, until: 3.5 })[0].time, 3, 0.01);
  assert.equal(world.friendInLine(gunner.id, line, 1), friend.id);
  assert.equal(world.friendInLine(gunner.id, { ...line, aim: at(0, 1) }, 1), 0n);
});

test("a position query finds the pillar's shadow", async () => {
  const world = await pillar();
  const hider = guard(world, at(6, 2));
  const query = world.loadPositionQuery("hide.ron", "(when: [Above(Cover, 0.99)], count: 2)");
  world.askPositions(hider.id, query, [at(1, 5, 1.6)], []);
  hider.untilEvent("positionsFound");
  const found = world.positions(hider.id);
  assert.ok(found.length === 2 && found.every(({ place }) => place.x > 9));
  assert.deepEqual(world.positionRoute(hider.id, 1).at(-1).position, found[1].place);
  assert.match(world.explainPosition(hider.id, 0), /Cover/);
  world.takePosition(hider.id, query, [at(1, 5, 1.6)], []);
  hider.untilEvent("positionTaken");
  near(apart(hider.position, world.positionOf(hider.id).place), 0, 0.3);
});

test("a planned throw lands, and an agent makes one", async () => {
  const world = await yard();
  const frag = world.loadThreatKind("frag");
  const plan = world.planThrow(frag, { hand: at(5, 20, 1.5), maxSpeed: 18, target: at(20, 20) }, []);
  near(apart(world.predictArc(frag, { position: plan.from, velocity: plan.velocity }).arc.position, at(20, 20)), 0, 2.5);
  assert.equal(world.planThrow(frag, { hand: at(2, 2, 1.5), maxSpeed: 2, target: at(38, 38) }, []).answer, "outOfRange");
  const thrower = guard(world, at(5, 20));
  world.throwAt(thrower.id, world.addPlayer({ position: at(20, 20) }), frag, 18);
  thrower.untilEvent("threw");
  near(apart(world.throwOf(thrower.id).blastAt, at(20, 20)), 0, 2.5);
});

test("a hunter searches where it heard a noise", async () => {
  const world = await World.create(module, { rows: Array(10).fill("....#..........").with(9, ".".repeat(15)), tileSize: 3 });
  const hunter = guard(world, at(2, 2), world.loadProfile("deaf.ron", '(extends: "hunter", senses: (hearing_range: 0))'));
  const player = world.addPlayer({ position: at(40, 2) });
  world.chase(hunter.id, player);
  world.reportNoise(player, at(20, 5));
  hunter.until(() => world.roleOf(hunter.id) === "searching" && world.whereabouts(player).length > 0);
  near(world.whereabouts(player).reduce((sum, it) => sum + it.share, 0), 1, 0.01);
  world.addPlayerRoute(player, [at(40, 2), at(40, 25)]);
  near(apart(world.playerRoute(player, 0).at(-1), at(40, 25)), 0, 0.01);
});

test("a behavior of the game's own is saved, rolled back and recorded", async () => {
  const world = await yard();
  const patrol = world.addBehavior("patrol");
  const text = '(custom: {"patrol": (choice: (priority: 1), settings: {"radius": 12})})';
  const sentry = guard(world, at(5, 5), world.loadProfile("sentry.ron", text));
  world.recordStart(undefined, 1 << 20);
  world.recordName(sentry.id, "Wächter");
  world.propose(sentry.id, patrol, at(5 + world.customSetting(sentry.id, patrol, "radius"), 5), 0.5);
  assert.equal(sentry.until((advice) => advice.behavior === "custom").custom, patrol);
  world.recordFrame();
  world.recordStop();
  assert.match(new TextDecoder().decode(world.recording(false)), /Wächter/);

  const [save, time] = [world.save(), world.time()];
  world.snapshot(3);
  for (const back of [() => world.restore(save), () => world.rollBack(3)]) {
    world.withdraw(sentry.id, patrol);
    sentry.until((advice) => advice.action === "none");
    back();
    assert.deepEqual(sentry.until(() => world.time() > time + 1).destination, at(17, 5));
  }
  assert.equal(world.restoreReport(), "");
  assert.throws(() => world.rollBack(1), /snapshot/);
});
