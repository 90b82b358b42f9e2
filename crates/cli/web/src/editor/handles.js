// The rings that are dragged in a view: where each thing starts, and the places, heading and aim of the selected one.

import { tools } from "../gestures.js";
import { addToLegend } from "../legend.js";
import { FAINT, bounces } from "../marks.js";
import { distance, facing, minus, plus, raised } from "../vector.js";
import { follow, marks, moment, overlays, replay, views } from "../viewer.js";
import { isBuilding, select, selected } from "./build.js";
import { newGesture, requestEdit, state } from "./server.js";
import { BOXES, entries, moving, shifted, startOf } from "./things.js";
import { placesOf, ron, tidy } from "./values.js";

/** @import { Pick } from "../plan.js" */
/** @import { Point } from "../vector.js" */
/** @import { View } from "../viewer.js" */
/** @import { Operation } from "./server.js" */
/** @import { Entry } from "./things.js" */

/**
 * @typedef {object} Handle
 * @property {Entry} entry
 * @property {string} word What it sets.
 * @property {Point} at
 * @property {Point} [from] A line leads to it from here. A start has none.
 * @property {(to: Pick) => Operation[]} edit
 */

/** The radius of the ring at a start, and of the others, in pixels. */
const [START_RING, SMALL_RING] = [11, 7];
/** How far from a thing its heading is held, in pixels. */
const ARM = 44;
/** In m/s², and the angle of a grenade that had none, in radians. */
const [GRAVITY, USUAL_LOB] = [9.81, 0.6];

/** @type {{handle: Handle, at: Point} | undefined} */
let dragged;

/** @type {(path: string, point: number[]) => Operation} */
function setPoint(path, point) {
  return [path, { set: ron({ is: "tuple" }, point.map(tidy)) }];
}

/** The velocity at some angle over the ground that first lands on a point. @type {(from: Point, to: Point, angle: number) => Point} */
function lob(from, to, angle) {
  const [x, rise, z] = minus(to, from);
  const range = Math.hypot(x, z);
  // A point above the line of the throw needs a steeper one.
  const slope = Math.max(Math.tan(angle), (rise + 0.1) / (range || 1) + 0.05);
  const seconds = Math.sqrt((2 * Math.max(0.01, slope * range - rise)) / GRAVITY);
  return [x / seconds, (slope * range) / seconds, z / seconds];
}

/** @type {(entry: Entry, at: Point) => Handle} */
function startHandle(entry, at) {
  const { list, type, value, path } = entry;
  /** @type {Handle["edit"]} */
  const edit = (to) => {
    if (list !== BOXES) return [moving(placesOf(type, value, path)[0].path, to)];
    const { min, max } = shifted(value, [Math.round(2 * (to.at[0] - at[0])) / 2, 0, Math.round(2 * (to.at[2] - at[2])) / 2]);
    return [setPoint(`${path}.min`, min), setPoint(`${path}.max`, max)];
  };
  return { entry, word: "start", at, edit };
}

/** A grenade is held where it first bounces, and a shot keeps its speed. @type {(entry: Entry, from: Point, arm: number) => Handle} */
function aimHandle(entry, from, arm) {
  const [x, y, z] = entry.value.velocity ?? [0, 0, 0];
  const [level, path, thing] = [Math.hypot(x, z), `${entry.path}.velocity`, replay.named(entry.value.name)];
  const nearby = plus(from, facing(level > 0 ? Math.atan2(x, z) : Math.PI / 2), arm);
  if (entry.list === "grenades") {
    const angle = level > 0 ? Math.atan2(y, level) : USUAL_LOB;
    const landing = level > 0 && thing !== undefined ? bounces(replay, thing)[0] : undefined;
    return { entry, word: "aim", at: landing ?? nearby, from, edit: (to) => [setPoint(path, lob(from, to.at, angle))] };
  }
  /** @type {Handle["edit"]} */
  const edit = ({ at }) => {
    const chest = raised(at, 1.2);
    return [setPoint(path, plus([0, 0, 0], minus(chest, from), Math.hypot(x, y, z) / (distance(chest, from) || 1)))];
  };
  return { entry, word: "aim", at: nearby, from, edit };
}

/** Those of the selected entry. @type {(entry: Entry, start: Point, arm: number) => Handle[]} */
function ownHandles(entry, start, arm) {
  const { type, value, path } = entry;
  /** @type {Handle[]} */
  const found = placesOf(type, value, path).map((place, index, all) => {
    const word = place.path.slice(path.length + 1).replace("take_cover.", "");
    const from = word.startsWith("path") ? all[index - 1]?.value : start;
    return { entry, word, at: place.value, from, edit: (/** @type {Pick} */ to) => [moving(place.path, to)] };
  }).slice(1);
  if (type.fields?.heading_deg) {
    const at = plus(start, facing(((value.heading_deg ?? 0) * Math.PI) / 180), arm);
    const degrees = (/** @type {Point} */ to) => Math.round((Math.atan2(to[0] - start[0], to[2] - start[2]) * 180) / Math.PI);
    found.push({ entry, word: "heading", at, from: start, edit: (to) => [[`${path}.heading_deg`, { set: degrees(to.at).toFixed(1) }]] });
  }
  return type.fields?.velocity ? [...found, aimHandle(entry, start, arm)] : found;
}

/** @type {(view: View) => Handle[]} */
function handles({ camera }) {
  if (state?.mode !== "build") return [];
  const own = isBuilding() ? selected() : undefined;
  const start = own && startOf(own);
  const starts = entries().flatMap((entry) => {
    const at = entry.list !== BOXES || isBuilding() ? startOf(entry) : undefined;
    return at && replay.isOnView(at, moment) ? startHandle(entry, at) : [];
  });
  return [...(own && start ? ownHandles(own, start, ARM / camera.scale) : []), ...starts];
}

/** The nearest ring under a pixel, or else the start of the thing that is there. @type {(view: View, left: number, top: number) => Handle | undefined} */
function handleAt(view, left, top) {
  const all = handles(view);
  const gap = (/** @type {Handle} */ { at }) => {
    const [x, y] = view.camera.place(at);
    return Math.hypot(x - left, y - top);
  };
  const [nearest] = all.filter((handle) => gap(handle) <= START_RING).sort((a, b) => gap(a) - gap(b));
  const name = replay.data.things[marks.thingAt(view.pen, left, top, SMALL_RING) ?? -1]?.name;
  return nearest ?? all.find(({ entry, from }) => name && !from && entry.value.name === name);
}

tools.push((view, left, top) => {
  const handle = handleAt(view, left, top);
  if (!handle) return undefined;
  const { entry, word, at, edit } = handle;
  const [gesture, rise] = [newGesture(), replay.level(0).riseOf(at, 0)];
  const thing = marks.thingAt(view.pen, left, top, START_RING);
  return {
    drag(x, y) {
      // A view that followed it would slide from under the pointer.
      follow(false);
      const to = view.pick(marks, x, y, rise);
      dragged = { handle, at: raised(to.at, rise) };
      requestEdit(`the ${word} of "${entry.title}"`, edit(to), { gesture });
    },
    release(wasDragged) {
      dragged = undefined;
      // A click is meant for the thing that is there now, not for one that started there.
      const clicked = handle.from ? undefined : entries().find(({ value }) => value.name === replay.data.things[thing ?? -1]?.name && value.name);
      if (!wasDragged || isBuilding()) select((wasDragged ? entry : (clicked ?? entry)).path);
    },
  };
});

overlays.push((view) => {
  const { pen } = view;
  for (const handle of handles(view)) {
    const { entry, word, from } = handle;
    const at = dragged?.handle.entry.path === entry.path && dragged.handle.word === word ? dragged.at : handle.at;
    if (!from) {
      pen.disc(at, START_RING).stroke("text", 0.55, 1.5);
      continue;
    }
    const thing = word === "aim" ? replay.named(entry.value.name) : undefined;
    if (thing === undefined) pen.line([from, at]).stroke("text", replay.isOnView(at, moment) ? 0.6 : FAINT, 1, true);
    else pen.line(replay.path(thing, 0, Infinity)).stroke("grenade", 0.9, 2);
    pen.disc(at, SMALL_RING).fill("panel", 0.8).stroke("agent", 1, 2).label(word, at, -SMALL_RING - 13, "text");
  }
});

for (const view of views) {
  const { canvas } = view.pen;
  canvas.addEventListener("pointermove", ({ offsetX, offsetY }) => {
    canvas.style.cursor = dragged || handleAt(view, offsetX, offsetY) ? "move" : "";
  });
}
addToLegend([
  ["ring faint", "text", "a start; drag it"],
  ["ring", "agent", "a place, heading or aim of the selected thing"],
  ["line dashed faint", "agent", "the run before the last change"],
]);
