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

export let replay = new Replay(JSON.parse(byId("data").textContent ?? ""));
export let map = new MapView(canvas, replay);
let panel = new Panel(replay, choose, seek);
/** What else is drawn on the map. @type {(() => void)[]} */
export const overlays = [];

/** @type {import("./replay.js").Moment} */
export const moment = { tick: 0, floor: replay.floorAt(replay.pose(0, 0)?.y ?? 0, 0), chosen: undefined };
/** The animation frame that playback waits for, if it is playing. @type {number | undefined} */
let playback;

export function show() {
  scrub.value = String(moment.tick);
  floorMenu.value = String(moment.floor);
  byId("clock").textContent = replay.clock(moment.tick);
  byId("play").textContent = playback === undefined ? "Play" : "Pause";
  panel.show(moment);
  map.draw(moment);
  for (const draw of overlays) draw();
}

/** Shows another run, at the same moment and through the same view. @param {Replay} next */
export function load(next) {
  const { camera } = map;
  replay = next;
  map = Object.assign(new MapView(canvas, replay), { camera });
  panel = new Panel(replay, choose, seek);
  if ((moment.chosen ?? 0) >= replay.agents.length) moment.chosen = undefined;
  fillControls();
  goTo(moment.tick);
}

function fillControls() {
  const plan = replay.plan(moment.tick);
  scrub.max = String(replay.data.last_tick);
  moment.floor = Math.min(moment.floor, plan.floors.length - 1);
  floorMenu.replaceChildren(...plan.floors.map(({ height }, at) => new Option(`${at + 1} (${height} m)`, String(at))));
  byId("floors").hidden = plan.floors.length < 2;
}

/** Shows a tick, on the floor of the chosen agent if there is one. @param {number} tick */
function goTo(tick) {
  const plan = replay.plan(moment.tick);
  moment.tick = Math.min(replay.data.last_tick, Math.max(0, Math.floor(tick)));
  if (replay.plan(moment.tick) !== plan) {
    fillControls();
    map.fit(moment.tick);
  }
  const pose = moment.chosen === undefined ? undefined : replay.pose(moment.chosen, moment.tick);
  if (pose) moment.floor = replay.floorAt(pose.y, moment.tick);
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
  let tick = moment.tick === replay.data.last_tick ? 0 : moment.tick;
  let then = performance.now();
  const advance = () => {
    const now = performance.now();
    tick += ((now - then) / 1000) * replay.data.rate * Number(speed.value);
    then = now;
    playback = tick < replay.data.last_tick ? requestAnimationFrame(advance) : undefined;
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
  moment.floor = Math.min(replay.plan(moment.tick).floors.length - 1, Math.max(0, floor));
  show();
}

function fit() {
  map.fit(moment.tick);
  show();
}

/** @type {Record<string, (event: KeyboardEvent) => void>} */
const KEYS = {
  " ": togglePlay,
  ArrowLeft: ({ shiftKey }) => seek(moment.tick - (shiftKey ? replay.data.rate : 1)),
  ArrowRight: ({ shiftKey }) => seek(moment.tick + (shiftKey ? replay.data.rate : 1)),
  Home: () => seek(0),
  End: () => seek(replay.data.last_tick),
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
  const inControl = event.target instanceof Element && event.target.closest("select, #editor");
  if (!action || event.ctrlKey || event.metaKey || inControl) return;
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

fillControls();
scrub.addEventListener("input", () => seek(Number(scrub.value)));
floorMenu.addEventListener("change", () => showFloor(Number(floorMenu.value)));
byId("play").addEventListener("click", togglePlay);
byId("fit").addEventListener("click", fit);
new ResizeObserver(show).observe(canvas);
show();
fit();
if (!matchMedia("(prefers-reduced-motion: reduce)").matches) togglePlay();
