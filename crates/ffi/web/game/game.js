// The rules: what the player can do, and who gets hurt. Jolt's rays judge that, not Sidestep.

import { Vector3 } from "three";

import { CAR, createPhysics } from "./physics.js";
import { createSquad } from "./squad.js";

export const DT = 1 / 60;
export const BLAST = 5;
const FUSE = 3;

/** @typedef {{right: number, forward: number, aim: Vector3, throws?: boolean, fires?: boolean, enters?: boolean}} Input */

/** @type {(feet: Vector3, height: number) => Vector3} */
const above = (feet, height) => feet.clone().setY(feet.y + height);

export async function createGame() {
  const physics = createPhysics();
  const player = physics.addCharacter(new Vector3(0, 0, 16));
  const car = physics.addCar(new Vector3(-4, 0.1, 13));
  const guards = [-15, -8, -3, 3, 8, 15].map((x) => physics.addCharacter(new Vector3(x, 0, -2)));
  const squad = await createSquad(player, car, guards);
  /** @type {(ReturnType<typeof physics.addGrenade> & {blowsAt: number})[]} */
  const grenades = [];
  /** @type {{position: Vector3, time: number}[]} */
  const blasts = [];
  const hurtAt = guards.map(() => -Infinity);
  const score = { blasted: 0, runOver: 0, shot: 0, caught: 0 };
  const state = { time: 0, isDriving: false };

  /** @type {(guard: number, how: keyof score) => void} */
  function hurt(guard, how) {
    // One who is hurt is spared for a second, so that a blow counts once.
    if (state.time - hurtAt[guard] < 1) return;
    hurtAt[guard] = state.time;
    score[how]++;
  }

  /** @type {(from: Vector3, guard: number) => boolean} */
  const isExposed = (from, guard) =>
    physics.sees(from, above(guards[guard].motion.position, squad.advice[guard]?.action === "crouch" ? 0.6 : 1));

  /** @param {Input} input */
  function control({ right, forward, aim, throws, enters }) {
    const feet = player.motion.position;
    if (enters && (state.isDriving || feet.distanceTo(car.motion.position) < 6)) {
      state.isDriving = !state.isDriving;
      player.teleport(new Vector3(2, 0, 0).applyQuaternion(car.motion.rotation).add(car.motion.position));
    }
    car.drive(state.isDriving ? forward : 0, right);
    if (state.isDriving) {
      feet.copy(car.motion.position);
      player.motion.velocity.copy(car.motion.velocity);
      return;
    }
    player.walk(new Vector3(right, 0, -forward).setLength(6), DT);
    const velocity = throws && squad.aim(above(feet, 1.5), aim);
    if (!velocity) return;
    grenades.push({ ...physics.addGrenade(above(feet, 1.5), velocity), blowsAt: state.time + FUSE });
    squad.watch(grenades[grenades.length - 1]);
  }

  /** @param {Input} input */
  function judge({ aim, fires }) {
    const blown = grenades[0]?.blowsAt <= state.time ? grenades.shift() : undefined;
    const muzzle = above(player.motion.position, 1.4);
    guards.forEach(({ motion: { position } }, guard) => {
      const blast = blown?.motion.position;
      if (blast && blast.distanceTo(position) < BLAST && isExposed(above(blast, 0.05), guard)) hurt(guard, "blasted");
      const { x, z } = position.clone().sub(car.motion.position).applyQuaternion(car.motion.rotation.clone().invert());
      const isTouched = Math.abs(x) < CAR.width / 2 + 0.35 && Math.abs(z) < CAR.length / 2 + 0.35;
      if (isTouched && car.motion.velocity.length() > 2) hurt(guard, "runOver");
      const isAimedAt = position.clone().sub(muzzle).setY(0).angleTo(aim.clone().sub(muzzle).setY(0)) < 0.05;
      if (fires && isAimedAt && isExposed(muzzle, guard)) hurt(guard, "shot");
    });
    score.caught += squad.events.filter((event) => event.kind === "playerReached" && !state.isDriving).length;
    if (!blown) return;
    blasts.push({ position: blown.motion.position, time: state.time });
    squad.forget(blown);
    blown.remove();
  }

  /** @param {Input} input */
  function step(input) {
    state.time += DT;
    control(input);
    physics.step(DT);
    for (const body of [car, ...grenades]) body.read();
    squad.step(Boolean(input.fires), DT);
    judge(input);
    while (blasts[0]?.time < state.time - 0.4) blasts.shift();
  }

  return { step, isExposed, free: physics.free, player, car, guards, grenades, blasts, hurtAt, squad, score, state };
}
