// All that the game asks of Sidestep. It uses the shipped profile, kinds and query as they are.

import { World, load } from "sidestep-web";
import { Vector3 } from "three";

import { mesh } from "./level.js";

/**
 * @import { Advice, Event, Motion } from "sidestep-web/types"
 * @typedef {{motion: Motion & {position: Vector3}}} Body
 */

const module = await load();
const UP = new Vector3(0, 1, 0);
/** The squad stays in cover for this many seconds after the last shot. */
const WARY = 5;

/**
 * @param {Body} player
 * @param {Body} car
 * @param {ReturnType<ReturnType<typeof import("./physics.js").createPhysics>["addCharacter"]>[]} guards
 */
export async function createSquad(player, car, guards) {
  // 1. Bake the level, and tell the world what is in it. three.js's vectors are taken as they are.
  const world = await World.create(module, mesh);
  const [canister, cover] = [world.loadThreatKind("canister"), world.loadPositionQuery("cover")];
  const agents = world.addAgents(world.loadProfile("hunter"), guards.map((guard) => guard.motion));
  const prey = world.addPlayer(player.motion);
  const ids = [...agents, prey, world.addThreat(world.loadThreatKind("truck"), car.motion)];
  /** @type {Motion[]} */
  const motions = [...guards, player, car].map((body) => body.motion);

  const [eye, nothing] = [[new Vector3()], /** @type {Vector3[]} */ ([])];
  const [advice, events] = [/** @type {Advice[]} */ ([]), /** @type {Event[]} */ ([])];
  let [wary, noiseIn] = [0, 0];

  return {
    world, agents, advice, events,

    /**
     * How to throw a grenade so that it goes off at a place.
     * @type {(hand: Vector3, target: Vector3) => Vector3 | undefined}
     */
    aim(hand, target) {
      const plan = world.planThrow(canister, { hand, target, maxSpeed: 18 }, nothing);
      return plan.answer === "found" ? new Vector3().copy(plan.velocity) : undefined;
    },

    // 2. Add a threat when it appears, and remove it when it is gone.
    /** @param {Body} grenade */
    watch({ motion }) {
      ids.push(world.addThreat(canister, motion));
      motions.push(motion);
    },

    /** @param {Body} grenade */
    forget({ motion }) {
      const index = motions.indexOf(motion);
      motions.splice(index, 1);
      world.remove(ids.splice(index, 1));
    },

    /** @type {(isFiring: boolean, dt: number) => void} */
    step(isFiring, dt) {
      // 3. Give orders. Repeating one changes nothing, and dodging needs none.
      wary = isFiring ? WARY : wary - dt;
      eye[0].copy(player.motion.position).addScaledVector(UP, 1.6);
      for (const agent of agents) {
        if (wary > 0) world.takePosition(agent, cover, eye, nothing);
        else world.chase(agent, prey);
      }
      // Hunters know only what they sense, so a player who hides for good gives themselves away.
      if ((noiseIn -= dt) < 0) {
        world.reportNoise(prey, player.motion.position);
        noiseIn = 12;
      }

      // 4. Report where everything is, update, and steer as advised.
      world.observe(ids, motions);
      world.update(dt);
      world.events(events);
      world.advice(agents, advice);
      for (let index = 0; index < guards.length; index++) {
        const { velocity, action, yaw } = advice[index];
        guards[index].walk(velocity, dt);
        if (action !== "none") guards[index].motion.rotation.setFromAxisAngle(UP, yaw);
      }
    },
  };
}
