// Talks to `sidestep edit`: sends changes, follows the files, and lets starts be dragged.

import { Controls } from "./controls.js";
import { load, map, moment, overlays, replay, show } from "./main.js";
import { byId, element } from "./panel.js";
import { Replay } from "./replay.js";

/**
 * @typedef {{name: string, at: import("./replay.js").Point}} Start In meters.
 * @typedef {object} State
 * @property {number} revision
 * @property {number} unsaved
 * @property {boolean} sketch Whether routes and forecasts are yet to come.
 * @property {string | null} broken
 * @property {string | null} notice
 * @property {string | null} refusal
 * @property {string[]} warnings
 * @property {import("./controls.js").Profile[]} profiles
 * @property {Start[]} starts
 * @property {import("./replay.js").Data} replay
 */

/** How often the server is asked whether a file has changed, in milliseconds. */
const POLL = 150;
/** The radius of the ring at a start, in pixels. */
const HANDLE = 11;
/** A press on a ring that moves less than this is a click, in pixels. */
const SLIP = 3;

const profileMenu = /** @type {HTMLSelectElement} */ (byId("profile"));
const sheet = byId("map");
const controls = new Controls((profile, setting, value) =>
  request(`set ${profile} ${setting}`, { set: { profile, setting, value } }),
);

/** @type {State | undefined} */
let state;
/** The run from before the last change. @type {Replay | undefined} */
let earlier;
/** The run on view when the pointer went down: all of one drag is set against it. @type {Replay | undefined} */
let held;
/** Changes not yet sent. A newer one of the same thing replaces the older. @type {Map<string, unknown>} */
const waiting = new Map();
let talking = false;
/** @type {{start: Start, from: Start["at"], left: number, top: number, moved: boolean} | undefined} */
let dragged;

/** @type {(key: string, change: unknown) => void} */
function request(key, change) {
  waiting.delete(key);
  waiting.set(key, change);
  void talk();
}

/** Sends what is waiting, one change at a time, or else asks for news. */
async function talk() {
  if (talking) return;
  talking = true;
  const [[key, change] = []] = waiting;
  try {
    waiting.delete(key ?? "");
    const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(change) };
    const response = await (key ? fetch("/change", post) : fetch(`/state?since=${state?.revision}`));
    if (response.status === 200) receive(await response.json());
    else if (!response.ok) byId("problem").textContent = await response.text();
  } catch {
    byId("problem").textContent = "The server does not answer. Is `sidestep edit` still running?";
    if (state) state.revision = 0;
  }
  talking = false;
  if (waiting.size > 0) void talk();
}

/** @param {Replay} run What differs between two runs that look different. */
function gist({ data }) {
  return JSON.stringify([data.things.map(({ steps }) => steps), data.events]);
}

/** @param {State} next */
function receive(next) {
  const run = new Replay(next.replay);
  if (gist(run) !== gist(replay)) earlier = held ?? replay;
  state = next;
  load(run);
  sheet.ariaBusy = String(state.sketch);
  const { unsaved, broken, refusal, notice, warnings, profiles } = state;
  byId("problem").textContent = [broken, refusal].filter(Boolean).join("\n\n");
  byId("notice").textContent = notice;
  byId("warnings").replaceChildren(...warnings.map((text) => element("li", text)));
  byId("before").textContent = earlier
    ? `Unhurt: ${run.unhurt()} now, ${earlier.unhurt()} in the earlier run, which is drawn faintly.`
    : "Drag a ring to move where an agent or a grenade starts.";
  byId("save").textContent = unsaved > 0 ? `Save ${unsaved} ${unsaved > 1 ? "changes" : "change"}` : "Save";
  for (const id of ["save", "revert"]) byId(id).toggleAttribute("disabled", unsaved === 0);
  const chosen = profileMenu.value;
  profileMenu.replaceChildren(...profiles.map(({ name }) => new Option(name, name, false, name === chosen)));
  // While more is on its way, these values are older than those in the controls.
  if (waiting.size === 0) showProfile();
}

function showProfile() {
  const profile = state?.profiles[profileMenu.selectedIndex];
  if (profile) controls.show(profile);
}

/** The starts on the floor on view. */
function handles() {
  return (state?.starts ?? []).filter(({ at }) => replay.floorAt(at[1], moment.tick) === moment.floor);
}

/** @param {Replay} run */
function drawFaintly(run) {
  run.data.things.forEach(({ kind, half_size }, index) => {
    if (kind !== "agent" && kind !== "grenade") return;
    map.line(run.tracks[index].map(({ x, z }) => map.place(x, z)));
    map.stroke(kind, 0.25, 1.5, true);
    const pose = run.pose(index, moment.tick);
    if (!pose) return;
    map.circle(map.place(pose.x, pose.z), Math.max(4, kind === "agent" ? half_size[0] * map.camera.scale : 0));
    map.fill(run.damage(index, moment.tick) > 0 ? "hurt" : kind, 0.3);
  });
}

overlays.push(() => {
  if (earlier) drawFaintly(earlier);
  for (const { name, at } of handles()) {
    const [x, , z] = dragged?.start.name === name ? dragged.start.at : at;
    map.circle(map.place(x, z), HANDLE);
    map.stroke("text", 0.55, 1.5);
  }
});

/** The start whose ring, or whose agent or grenade, is under the pointer. @param {PointerEvent} event */
function startAt({ offsetX, offsetY }) {
  /** @type {(x: number, z: number) => boolean} */
  const under = (x, z) => {
    const [left, top] = map.place(x, z);
    return Math.hypot(left - offsetX, top - offsetY) <= HANDLE;
  };
  const body = (/** @type {Start} */ { name }) => {
    const pose = replay.pose(replay.data.things.findIndex((thing) => thing.name === name), moment.tick);
    return pose && under(pose.x, pose.z);
  };
  return handles().find(({ at }) => under(at[0], at[2])) ?? handles().find(body);
}

// These listen while the event is on its way down, so that a drag of a start does not pan the map.
addEventListener("pointerdown", (event) => {
  held = replay;
  const start = event.target === sheet ? startAt(event) : undefined;
  dragged = start && { start: { ...start }, from: start.at, left: event.clientX, top: event.clientY, moved: false };
}, true);
addEventListener("pointermove", (event) => {
  if (event.target === sheet) sheet.style.cursor = dragged || startAt(event) ? "move" : "";
  if (!dragged) return;
  event.stopPropagation();
  const [right, down] = [event.clientX - dragged.left, event.clientY - dragged.top];
  dragged.moved ||= Math.hypot(right, down) > SLIP;
  if (!dragged.moved) return;
  const { start, from } = dragged;
  const [x, z] = [from[0] + right / map.camera.scale, from[2] + down / map.camera.scale].map((it) => +it.toFixed(1));
  start.at = [x, from[1], z];
  request(`move ${start.name}`, { move: { name: start.name, x, z } });
  show();
}, true);
for (const type of ["pointerup", "pointercancel"]) {
  addEventListener(type, () => {
    dragged = undefined;
    show();
  });
}
addEventListener("keydown", (event) => {
  held = undefined;
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  request("save", "save");
});
// A change on disk is set against the run before it, not against the last drag.
addEventListener("blur", () => (held = undefined));

profileMenu.addEventListener("change", showProfile);
for (const id of ["save", "revert"]) byId(id).addEventListener("click", () => request(id, id));
setInterval(talk, POLL);
void talk();
