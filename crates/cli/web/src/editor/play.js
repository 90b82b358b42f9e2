// The designer as the player: sends their input, and shows each moment that the server plays.

import { byId, takesText } from "../dom.js";
import { tools } from "../gestures.js";
import { isCommand } from "../keys.js";
import { Replay } from "../replay.js";
import { facing, plus } from "../vector.js";
import { choose, fit, follow, load, marks, moment, overlays, planView, replay, seek, shownViews, solidView, views } from "../viewer.js";
import { middle } from "./build.js";
import { listeners, post, request, state } from "./server.js";

/** @import { Data } from "../replay.js" */
/** @import { View } from "../viewer.js" */

/** @typedef {{replay: Data, you: number, is_driving: boolean, seen_by: number, is_over: boolean, refusal: string | null}} Frame */

/** The share of their speed at which the player sneaks. */
const SNEAK = 0.35;
/** The views show at least so many pixels to a meter. */
const CLOSE_UP = 16;
/** Keys by their places, whatever the layout. @type {Record<string, string>} */
const PLAY_KEYS = {
  KeyW: "up", KeyS: "down", KeyA: "left", KeyD: "right", KeyE: "swap", ShiftLeft: "sneak", ShiftRight: "sneak",
  ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right",
};

/** @type {Set<string>} */
const heldKeys = new Set();
/** What was pressed since the last frame. */
let pressed = { throws: false, swaps: false };
/** Where the pointer is. @type {[View, number, number] | undefined} */
let pointer;
/** Whether frames are being asked for, and whether the designer has touched a key yet. */
let [isLooping, hasBegun] = [false, false];

function isPlaying() {
  return state?.mode === "play";
}

function aim() {
  return (pointer?.[0].pick(marks, pointer[1], pointer[2]) ?? middle()).at;
}

/** @param {number} ticks */
function takeInput(ticks) {
  /** @type {(more: string, less: string) => number} */
  const axis = (more, less) => Number(heldKeys.has(more)) - Number(heldKeys.has(less));
  const [right, ahead, [{ camera } = planView]] = [axis("right", "left"), axis("up", "down"), shownViews()];
  const pace = (heldKeys.has("sneak") ? SNEAK : 1) / (Math.hypot(right, ahead) || 1);
  const [x, , z] = plus(plus([0, 0, 0], camera.axes.right, right * pace), facing(camera.yaw), -ahead * pace);
  const input = { ticks, run: [x, z], pedals: ahead, wheel: -right, aim: aim(), ...pressed };
  pressed = { throws: false, swaps: false };
  return input;
}

/** @param {Frame} frame */
function showFrame({ replay: data, you, is_driving, seen_by, refusal }) {
  load(new Replay(data, replay.level(0)), data.last_tick);
  if (moment.chosen === undefined) choose(you);
  const keys = is_driving ? "W S pedals · A D steer · E get out" : "W A S D run · Shift sneak · E drive";
  const facts = [seen_by > 0 ? `In sight of ${seen_by}` : "Hidden", `${replay.damage(you, moment.tick).toFixed(0)} damage`];
  const catcher = data.events.find(({ kind, text }) => kind === "done" && text === `caught ${data.things[you].name}`);
  if (catcher) facts.push(`caught by ${data.things[catcher.thing ?? 0].name} at ${replay.clock(catcher.tick)}`);
  byId("hud").textContent = `${hasBegun ? facts.join(" · ") : "Press a key to begin"}\n${keys} · click to throw · Esc stop`;
  if (refusal) byId("problem").textContent = refusal;
}

/** Plays as many ticks as the clock has run. A hidden tab gets no frames, and so pauses the game. */
async function loop() {
  isLooping = true;
  let [then, owed] = [performance.now(), 1];
  while (isPlaying()) {
    if (owed >= 1) {
      const answer = await post("/play", takeInput(Math.floor(owed))).catch(() => undefined);
      /** @type {Frame | undefined} */
      const frame = answer?.ok ? await answer.json().catch(() => undefined) : undefined;
      if (!frame || !isPlaying()) break;
      showFrame(frame);
      if (frame.is_over) break;
      owed %= 1;
    }
    await new Promise(requestAnimationFrame);
    const now = performance.now();
    owed += hasBegun ? ((now - then) / 1000) * replay.data.rate : 0;
    then = now;
  }
  if (isPlaying()) request("stop");
  isLooping = false;
}

export function startPlaying() {
  const chosen = replay.data.things[moment.chosen ?? -1];
  request({ play: { player: chosen?.kind === "player" ? chosen.name : null, near: middle().at } });
}

/** The mode of the last state. @type {string | undefined} */
let lastMode;
/** How the 3D view was turned before the game. */
let yawBefore = 0;
listeners.push(({ mode }) => {
  byId("start").hidden = mode === "play";
  byId("start").textContent = mode === "review" ? "Play again" : "Be the player";
  byId("stop").hidden = byId("hud").hidden = mode !== "play";
  byId("review").hidden = mode !== "review";
  if (mode === "play" && lastMode !== "play") {
    hasBegun = false;
    heldKeys.clear();
    moment.chosen = undefined;
    seek(0);
    follow(true);
    // So that W is up in both views.
    yawBefore = solidView?.camera.yaw ?? 0;
    solidView?.camera.turn(-yawBefore, 0);
    for (const { camera } of views) camera.scale = Math.max(camera.scale, CLOSE_UP);
    if (!isLooping) void loop();
  } else if (mode !== "play" && lastMode === "play") {
    solidView?.camera.turn(yawBefore - solidView.camera.yaw, 0);
    fit();
  }
  lastMode = mode;
});

// These come first, so that no shortcut of the replay takes a key of the game.
addEventListener("keydown", (event) => {
  if (!isPlaying() || takesText(event.target) || isCommand(event)) return;
  const isForSlider = event.key.startsWith("Arrow") && event.target instanceof Element && event.target.matches("#editor input");
  const key = isForSlider ? undefined : PLAY_KEYS[event.code];
  if (event.key === "Escape") request("stop");
  else if (!key && ![" ", "Home", "End"].includes(event.key)) return;
  event.preventDefault();
  event.stopPropagation();
  hasBegun = true;
  pressed.swaps ||= key === "swap" && !event.repeat;
  if (key) heldKeys.add(key);
}, true);
addEventListener("keyup", ({ code }) => heldKeys.delete(PLAY_KEYS[code]), true);
addEventListener("blur", () => heldKeys.clear());

tools.unshift((view, left, top) => {
  if (!isPlaying()) return undefined;
  pointer = [view, left, top];
  pressed.throws = hasBegun = true;
  return {};
});
for (const view of views) {
  view.pen.canvas.addEventListener("pointermove", ({ offsetX, offsetY }) => (pointer = [view, offsetX, offsetY]));
}
overlays.push(({ pen }) => {
  if (isPlaying() && pointer) pen.ring(aim(), 0.5).stroke("player", 0.9, 2);
});
byId("start").addEventListener("click", startPlaying);
for (const id of ["stop", "keep", "discard"]) byId(id).addEventListener("click", () => request(id));
