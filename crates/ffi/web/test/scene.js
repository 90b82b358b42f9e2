// The first release's example, which must go on working as it is.

import { readFile } from "node:fs/promises";
import { World } from "../sidestep.js";

// A 2D game of 32 pixels to the meter, 50 m by 30 m.
const module = await WebAssembly.compile(await readFile(process.argv[2]));
const level = { rows: Array(30).fill(".".repeat(50)), tileSize: 32 };
const world = await World.create(module, level, { coordinates: "xyDown", metersPerUnit: 1 / 32 });

const body = (x = 0, y = 0, speed = 0) => ({
  position: { x, y, z: 0 },
  velocity: { x: speed, y: 0, z: 0 },
});
const npcs = [body(290, 670), body(800, 170), body(1280, 640)];
const [runner, truck] = [body(900, 860, 160), body(160, 160, 320)];
const profile = world.loadProfile("reference");
const agents = npcs.map((npc) => world.addAgent(profile, npc));
const others = [world.addPlayer(runner), world.addThreat(world.loadThreatKind("truck"), truck)];
world.addThreat(world.loadThreatKind("frag"), { position: { x: 256, y: 640, z: 2 } });
world.chase(agents[2], others[0]);

const dt = 1 / 60;
for (let frame = 0; frame < 180; frame++) {
  world.observe([...agents, ...others], [...npcs, runner, truck]);
  world.update(dt);
  world.advice(agents).forEach((advice, index) => (npcs[index].velocity = advice.velocity));
  for (const { position, velocity } of [...npcs, runner, truck]) {
    position.x += velocity.x * dt;
    position.y += velocity.y * dt;
  }
  for (const { agent, kind } of world.events()) {
    console.log(`${(frame * dt).toFixed(2)} s: agent ${agents.indexOf(agent)} ${kind}`);
  }
}
console.log(JSON.stringify(npcs.map((npc) => npc.position)));
