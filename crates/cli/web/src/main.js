// The header, the timeline, and the start.

import { byId, inputById } from "./dom.js";
import { fillLegend } from "./legend.js";
import { fit, moment, playback, replay, seek, show, showFloor, solidView, togglePlay, views, watchers } from "./viewer.js";

/** @import { Level } from "./level.js" */

/** A window this narrow has room for one view. */
const NARROW = "(max-width: 760px)";

const [scrub, floorMenu, viewMenu, cutSlider] = ["scrub", "floor", "view", "cut"].map(inputById);
/** The level whose floors are in the menu. @type {Level | undefined} */
let levelInMenu;

watchers.push(() => {
  const level = replay.level(moment.tick);
  if (level !== levelInMenu) {
    floorMenu.replaceChildren(...level.floors.map(({ height }, at) => new Option(`${at + 1} (${height} m)`, String(at))));
    byId("floors").hidden = level.floors.length < 2;
  }
  levelInMenu = level;
  scrub.max = String(replay.data.last_tick);
  scrub.value = String(moment.tick);
  floorMenu.value = String(moment.floor);
  byId("clock").textContent = replay.clock(moment.tick);
  byId("play").textContent = playback === undefined ? "Play" : "Pause";
});

function arrangeViews() {
  byId("solid-pane").hidden = viewMenu.value === "plan";
  byId("plan-pane").hidden = viewMenu.value === "solid";
}

function keepToPlan() {
  viewMenu.value = "plan";
  viewMenu.disabled = true;
  viewMenu.title = "This browser has no WebGL 2 to give";
  arrangeViews();
}

/** That of most bodies at the start. */
function busiestFloor() {
  const level = replay.level(0);
  const counts = level.floors.map(() => 0);
  replay.data.things.forEach(({ kind, first }, thing) => {
    const at = kind === "agent" || kind === "player" ? replay.pose(thing, first)?.at : undefined;
    if (at) counts[level.floorUnder(at, 0)]++;
  });
  return counts.indexOf(Math.max(...counts));
}

scrub.addEventListener("input", () => seek(Number(scrub.value)));
floorMenu.addEventListener("change", () => showFloor(Number(floorMenu.value)));
viewMenu.addEventListener("change", () => {
  arrangeViews();
  fit();
});
cutSlider.addEventListener("input", () => {
  if (solidView) solidView.headroom = Number(cutSlider.value);
  show();
});
byId("solid").addEventListener("webglcontextlost", keepToPlan);
// It is called at the start too, when the views are as they were just drawn.
new ResizeObserver(() => views.some(({ pen }) => pen.isResized()) && show()).observe(byId("views"));

fillLegend(replay.data.palette);
viewMenu.value = matchMedia(NARROW).matches ? "plan" : "both";
if (solidView) arrangeViews();
else keepToPlan();
moment.floor = busiestFloor();
fit();
if (!matchMedia("(prefers-reduced-motion: reduce)").matches) togglePlay();
