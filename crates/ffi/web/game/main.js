// Keys and the mouse, and the loop of fixed steps.

import { Vector3 } from "three";

import { DT, createGame } from "./game.js";
import { createView } from "./view.js";

const game = await createGame();
const view = createView(game);
const held = new Set();
/** @type {import("./game.js").Input} */
const input = { right: 0, forward: 0, aim: new Vector3() };

addEventListener("keydown", (event) => {
  held.add(event.code);
  input.enters ||= event.code === "KeyE" && !event.repeat;
});
addEventListener("keyup", (event) => held.delete(event.code));
addEventListener("blur", () => held.clear());
addEventListener("pointermove", (event) => view.pointAt(event, input.aim));
addEventListener("pointerdown", () => (input.throws = true));

let [last, owed] = [performance.now(), 0];
/** @param {number} now */
function frame(now) {
  input.right = Number(held.has("KeyD")) - Number(held.has("KeyA"));
  input.forward = Number(held.has("KeyW")) - Number(held.has("KeyS"));
  input.fires = held.has("Space");
  for (owed = Math.min(owed + (now - last) / 1000, 0.1); owed >= DT; owed -= DT) {
    game.step(input);
    input.throws = input.enters = false;
  }
  last = now;
  view.draw(input);
  const { blasted, runOver, shot, caught } = game.score;
  const text = `Guards blasted: ${blasted} · run over: ${runOver} · shot: ${shot} · you were caught: ${caught}`;
  document.querySelector("output")?.replaceChildren(text);
  requestAnimationFrame(frame);
}
requestAnimationFrame(frame);

// For the console and the tests.
Object.assign(globalThis, { game, createGame });
