import assert from "node:assert/strict";
import { test } from "node:test";
import { getHeapSpaceStatistics } from "node:v8";

import { at, yard } from "./yard.js";

const young = () => getHeapSpaceStatistics().find((it) => it.space_name === "new_space").space_used_size;

/** The fewest bytes that a frame takes, in any of several rounds. Code that is not compiled yet boxes its numbers. */
function bytesPerFrame(frame) {
  const rounds = Array.from({ length: 40 }, () => {
    globalThis.gc();
    const before = young();
    for (let count = 0; count < 200; count++) frame();
    return (young() - before) / 200;
  });
  // A collection within a round would hide garbage, so package.json makes the young space too large for one.
  return Math.min(...rounds);
}

test("a frame that reuses its arrays makes no garbage", async () => {
  const world = await yard();
  const bodies = Array.from({ length: 20 }, (_, index) => ({ position: at(10.5 + index, 20.5), velocity: at(0.5, 0.5) }));
  const ids = world.addAgents(world.loadProfile("reference"), bodies);
  const fire = world.addArea({ position: at(20, 20), length: 4, duration: 500, damage: 5 });
  const [advice, events, dangers, places, goal] = [[], [], [], [at(20.5, 20.5)], at(2.5, 2.5)];
  const frame = (into) => {
    world.observe(ids, bodies);
    world.goTo(ids[0], goal);
    world.setFact(ids[0], "health", 50);
    world.update(0.001);
    world.advice(ids, into && advice);
    world.events(into && events);
    world.dangerAt(places, undefined, into && dangers);
  };
  const reused = bytesPerFrame(() => frame(true));
  assert.ok(advice.some((it) => it.threat === fire));
  // Measuring takes a few kilobytes itself, and the smallest object has 16 bytes.
  const idle = bytesPerFrame(() => {});
  assert.ok(reused - idle < 8, `${reused - idle} bytes a frame`);
  const fresh = bytesPerFrame(() => frame(undefined));
  assert.ok(fresh > 1000, `only ${fresh} bytes a frame are seen with new arrays`);
});
