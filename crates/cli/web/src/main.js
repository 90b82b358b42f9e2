// Playback and input.

import { MapView } from "./map.js";
import { Panel, byId } from "./panel.js";
import { Replay } from "./replay.js";

/** A press that moves farther than this is a drag, not a click, in pixels. */
const DRAG = 4;
const ZOOM_STEP = 1.25;

const canvas = /** @type {HTMLCanvasElement} */ (byId("map"));
const scrub = /** @type {HTMLInputElement} */ (byId("scrub"));
const speed = /** @type {HTMLSelectElement} */ (byId("speed"));
const floorMenu = /** @type {HTMLSelectElement} */ (byId("floor"));

const replay = new Replay(JSON.parse(byId("data").textContent ?? ""));
const { last_tick: lastTick, rate, plan } = replay.data;
const map = new MapView(canvas, replay);
const panel = new Panel(replay, choose, seek);

/** @type {import("./replay.js").Moment} */
const moment = { tick: 0, floor: replay.floorAt(replay.pose(0, 0)?.y ?? 0), chosen: undefined };
/** The animation frame that playback waits for, if it is playing. @type {number | undefined} */
let playback;

function show() {
  scrub.value = String(moment.tick);
  floorMenu.value = String(moment.floor);
  byId("clock").textContent = replay.clock(moment.tick);
  byId("play").textContent = playback === undefined ? "Play" : "Pause";
  panel.show(moment);
  map.draw(moment);
}

/** Shows a tick, on the floor of the chosen agent if there is one. @param {number} tick */
function goTo(tick) {
  moment.tick = Math.min(lastTick, Math.max(0, Math.floor(tick)));
  const pose = moment.chosen === undefined ? undefined : replay.pose(moment.chosen, moment.tick);
  if (pose) moment.floor = replay.floorAt(pose.y);
  show();
}

/** Pauses on a tick. @param {number} tick */
function seek(tick) {
  if (playback !== undefined) cancelAnimationFrame(playback);
  playback = undefined;
  goTo(tick);
}

function togglePlay() {
  if (playback !== undefined) return seek(moment.tick);
  let tick = moment.tick === lastTick ? 0 : moment.tick;
  let then = performance.now();
  const advance = () => {
    const now = performance.now();
    tick += ((now - then) / 1000) * rate * Number(speed.value);
    then = now;
    playback = tick < lastTick ? requestAnimationFrame(advance) : undefined;
    goTo(tick);
  };
  advance();
}

/** @param {number | undefined} agent */
function choose(agent) {
  moment.chosen = agent;
  goTo(moment.tick);
}

/** @param {1 | -1} way */
function chooseNext(way) {
  const count = replay.agents.length;
  if (count > 0) choose(((moment.chosen ?? (way > 0 ? -1 : 0)) + way + count) % count);
}

/** @param {number} floor */
function showFloor(floor) {
  // Otherwise the view would go straight back to the chosen agent's floor.
  if (playback !== undefined) moment.chosen = undefined;
  moment.floor = Math.min(plan.floors.length - 1, Math.max(0, floor));
  show();
}

function fit() {
  map.fit();
  show();
}

/** @type {Record<string, (event: KeyboardEvent) => void>} */
const KEYS = {
  " ": togglePlay,
  ArrowLeft: ({ shiftKey }) => seek(moment.tick - (shiftKey ? rate : 1)),
  ArrowRight: ({ shiftKey }) => seek(moment.tick + (shiftKey ? rate : 1)),
  Home: () => seek(0),
  End: () => seek(lastTick),
  PageUp: () => showFloor(moment.floor + 1),
  PageDown: () => showFloor(moment.floor - 1),
  Escape: () => choose(undefined),
  "[": () => chooseNext(-1),
  "]": () => chooseNext(1),
  "+": () => map.zoom(ZOOM_STEP),
  "=": () => map.zoom(ZOOM_STEP),
  "-": () => map.zoom(1 / ZOOM_STEP),
  f: fit,
};

addEventListener("keydown", (event) => {
  const action = KEYS[event.key];
  if (!action || event.ctrlKey || event.metaKey || event.target instanceof HTMLSelectElement) return;
  event.preventDefault();
  action(event);
  show();
});

/** How far the pointer has moved since it was pressed, and where it was last. */
let press = { moved: 0, x: 0, y: 0 };
canvas.addEventListener("pointerdown", ({ pointerId, offsetX, offsetY }) => {
  canvas.setPointerCapture(pointerId);
  press = { moved: 0, x: offsetX, y: offsetY };
});
canvas.addEventListener("pointermove", ({ pointerId, offsetX: x, offsetY: y }) => {
  if (!canvas.hasPointerCapture(pointerId)) return;
  map.pan(x - press.x, y - press.y);
  press = { moved: press.moved + Math.hypot(x - press.x, y - press.y), x, y };
  show();
});
canvas.addEventListener("click", ({ offsetX, offsetY }) => {
  if (press.moved <= DRAG) choose(map.agentAt(moment, offsetX, offsetY));
});
canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  map.zoom(ZOOM_STEP ** Math.max(-1, Math.min(1, -event.deltaY / 100)), event.offsetX, event.offsetY);
  show();
});

scrub.max = String(lastTick);
scrub.addEventListener("input", () => seek(Number(scrub.value)));
plan.floors.forEach(({ height }, floor) => floorMenu.add(new Option(`${floor + 1} (${height} m)`, String(floor))));
floorMenu.addEventListener("change", () => showFloor(Number(floorMenu.value)));
byId("floors").hidden = plan.floors.length < 2;
byId("play").addEventListener("click", togglePlay);
byId("fit").addEventListener("click", fit);
new ResizeObserver(show).observe(canvas);
show();
fit();
if (!matchMedia("(prefers-reduced-motion: reduce)").matches) togglePlay();
