// What the tests share. They need the path of sidestep_ffi.wasm in SIDESTEP_WASM.

import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";

import { World, load } from "../sidestep.js";

export const wasm = process.env.SIDESTEP_WASM ?? assert.fail("set SIDESTEP_WASM");
export const module = await load(pathToFileURL(wasm));

export const at = (x = 0, z = 0, y = 0) => ({ x, y, z });
export const apart = (a, b) => Math.hypot(a.x - b.x, a.z - b.z);
export const floor = (x, size) => ({
  vertices: [x, 0, 0, x, 0, size, x + size, 0, size, x + size, 0, 0],
  indices: [0, 1, 2, 0, 2, 3],
});
export const yard = () => World.create(module, floor(0, 40));

/** An agent that does as it is advised. `until` returns the advice that passes a test, or fails. */
export function guard(world, position, profile = world.loadProfile("reference")) {
  const id = world.addAgent(profile, { position });
  function until(holds) {
    for (let frame = 0; frame < 400; frame++) {
      world.observe([id], [{ position }]);
      world.update(1 / 30);
      const [advice] = world.advice([id]);
      for (const axis of "xz") position[axis] += advice.velocity[axis] / 30;
      if (holds(advice, world.events().map((it) => it.kind))) return advice;
    }
    return assert.fail(`it never came to pass: ${holds}`);
  }
  return { id, position, until, untilEvent: (kind) => until((_, kinds) => kinds.includes(kind)) };
}
