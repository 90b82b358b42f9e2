// What is on view, and playback.

import { byId, inputById } from "./dom.js";
import { Level } from "./level.js";
import { Marks } from "./marks.js";
import { PlanView } from "./plan.js";
import { Replay } from "./replay.js";
import { SolidView } from "./solid.js";
import { clamp } from "./vector.js";

/** @import { Moment } from "./replay.js" */
/** @import { Point } from "./vector.js" */

/** @typedef {PlanView | SolidView} View */

/** Room shown around the action, in meters. */
const MARGIN = 8;

const canvasById = (/** @type {string} */ id) => /** @type {HTMLCanvasElement} */ (byId(id));
const [firstData, firstPlan] = JSON.parse(byId("data").textContent ?? "");
const webgl = canvasById("solid").getContext("webgl2");

export let replay = new Replay(firstData, new Level(firstPlan));
export const planView = new PlanView(canvasById("map"), replay.data.palette);
export const solidView = webgl ? new SolidView(webgl, canvasById("scene"), replay.data.palette) : undefined;
/** @type {View[]} */
export const views = solidView ? [solidView, planView] : [planView];

/** @type {Moment} */
export const moment = { tick: 0, floor: 0, chosen: undefined };
/** What was last drawn. */
export let marks = new Marks(replay, moment);
/** Whether the views keep the chosen thing in their middle. */
export let follows = false;
/** The animation frame that playback waits for, if it is playing. @type {number | undefined} */
export let playback;
/** Each is called whenever the views are drawn. @type {(() => void)[]} */
export const watchers = [];
/** Each draws something more on a view. @type {((view: View) => void)[]} */
export const overlays = [];

export function shownViews() {
  return views.filter(({ pen }) => pen.measure());
}

export function show() {
  for (const watch of watchers) watch();
  marks = new Marks(replay, { ...moment });
  const followed = follows ? replay.pose(moment.chosen, moment.tick)?.at : undefined;
  for (const view of shownViews()) {
    view.camera.target = followed ?? view.camera.target;
    view.pen.clear();
    view.draw(marks);
    for (const draw of overlays) draw(view);
    marks.drawNames(view.pen);
  }
}

/** Shows another run through the same views. @type {(next: Replay, tick?: number) => void} */
export function load(next, tick = moment.tick) {
  const [before, { name } = {}] = [replay.level(moment.tick), replay.data.things[moment.chosen ?? -1]];
  replay = next;
  moment.chosen = replay.named(name);
  moment.tick = Math.min(tick, replay.data.last_tick);
  const level = replay.level(moment.tick);
  if (level !== before) moment.floor = level.floorAt(before.floors[moment.floor].height);
  goTo(tick);
}

/** Shows a tick, on the floor of the chosen thing if there is one. @param {number} tick */
function goTo(tick) {
  const before = replay.level(moment.tick);
  moment.tick = clamp(Math.floor(tick), 0, replay.data.last_tick);
  const [level, pose] = [replay.level(moment.tick), replay.pose(moment.chosen, moment.tick)];
  moment.floor = pose ? level.floorUnder(pose.at, moment.tick) : Math.min(moment.floor, level.floors.length - 1);
  if (level === before) show();
  else fit();
}

/** Pauses on a tick. @param {number} tick */
export function seek(tick) {
  if (playback !== undefined) cancelAnimationFrame(playback);
  playback = undefined;
  goTo(tick);
}

export function togglePlay() {
  if (playback !== undefined) return seek(moment.tick);
  let tick = moment.tick === replay.data.last_tick ? 0 : moment.tick;
  let then = performance.now();
  const advance = () => {
    const now = performance.now();
    tick += ((now - then) / 1000) * replay.data.rate * Number(inputById("speed").value);
    then = now;
    playback = tick < replay.data.last_tick ? requestAnimationFrame(advance) : undefined;
    goTo(tick);
  };
  advance();
}

/** @param {number | undefined} thing */
export function choose(thing) {
  moment.chosen = thing;
  goTo(moment.tick);
}

/** Chooses a thing, and brings it into each view that lacks it, at a time when it is there. @param {number} thing */
export function reveal(thing) {
  const isThere = replay.pose(thing, moment.tick);
  const tick = isThere ? moment.tick : clamp(moment.tick, replay.data.things[thing].first, replay.lastTick(thing));
  const at = replay.pose(thing, tick)?.at;
  for (const { camera } of views) if (at && !camera.shows(at)) camera.target = at;
  moment.chosen = thing;
  if (at && !isThere) seek(tick);
  else goTo(moment.tick);
}

/** @param {boolean} wanted */
export function follow(wanted) {
  follows = wanted;
}

/** @param {number} floor */
export function showFloor(floor) {
  // Otherwise the view would go straight back to the chosen thing's floor.
  if (playback !== undefined) moment.chosen = undefined;
  moment.floor = clamp(floor, 0, replay.level(moment.tick).floors.length - 1);
  show();
}

/** Frames everything that happens inside the level on view. */
export function fit() {
  const level = replay.level(moment.tick);
  const { origin, pixel, columns, rows } = level.plan;
  const at = replay.levels.findIndex((it) => it[1] === level);
  const [from, until] = [replay.levels[at][0], (replay.levels[at + 1]?.[0] ?? Infinity) - 1];
  const places = replay.data.things.flatMap((_, thing) => replay.path(thing, from, until, 10));
  /** @type {(axis: number, start: number, end: number) => [number, number]} */
  const span = (axis, start, end) => {
    const low = Math.max(start, places.reduce((least, place) => Math.min(least, place[axis]), end) - MARGIN);
    const high = Math.min(end, places.reduce((most, place) => Math.max(most, place[axis]), start) + MARGIN);
    return places.length > 0 && low < high ? [low, high] : [start, end];
  };
  const [xs, zs] = [span(0, origin[0], origin[0] + columns * pixel), span(2, origin[1], origin[1] + rows * pixel)];
  /** @type {(side: number) => Point} */
  const corner = (side) => [xs[side], level.floors[moment.floor].height, zs[side]];
  for (const { camera } of shownViews()) camera.frame(corner(0), corner(1));
  follow(false);
  show();
}
