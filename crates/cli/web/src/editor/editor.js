// Shows each new run beside the one before, and saves, reverts, undoes and redoes.

import { byId, element, inputById, takesText } from "../dom.js";
import { SHORTCUTS, isCommand } from "../keys.js";
import { Level } from "../level.js";
import { Replay } from "../replay.js";
import { load, moment, overlays, replay } from "../viewer.js";
import { copySelected, deleteSelected } from "./build.js";
import { commitTyping } from "./number.js";
import { startPlaying } from "./play.js";
import { connect, listeners, request, state } from "./server.js";

/** @import { State } from "./server.js" */

/** The run from before the last change. @type {Replay | undefined} */
let earlier;
/** The run on view when the pointer went down: all of one drag is set against it. @type {Replay | undefined} */
let held;
/** The mode in which the run on view was made. @type {string | undefined} */
let runMode;

/** @param {Replay} run What differs between two runs that look different. */
function gist({ data }) {
  return JSON.stringify([data.things.map(({ steps }) => steps), data.events]);
}

/** @param {State} news */
function showRun({ replay: data, plan, mode }) {
  const isSameMode = runMode === mode;
  runMode = mode;
  if (!isSameMode) earlier = held = undefined;
  const level = plan ? new Level(plan) : replay.level(0);
  if (!data) return void (replay.levels[0][1] = level);
  const run = new Replay(data, level);
  if (isSameMode && gist(run) !== gist(replay)) earlier = held ?? replay;
  load(run);
}

/** @param {State} news */
function showStatus({ unsaved, can_undo, can_redo, broken, refusal, notice, warnings, sketch, mode }) {
  byId("map").ariaBusy = String(sketch);
  byId("problem").textContent = [broken, refusal].filter(Boolean).join("\n\n");
  byId("notice").textContent = notice;
  byId("warnings").replaceChildren(...warnings.map((text) => element("li", text)));
  const hint = mode === "build" ? "Drag a ring to move where something starts." : "";
  byId("before").textContent = earlier
    ? `Unhurt: ${replay.unhurt()} now, ${earlier.unhurt()} in the earlier run, which is drawn faintly.`
    : hint;
  byId("save").textContent = unsaved > 0 ? `Save ${unsaved} ${unsaved > 1 ? "changes" : "change"}` : "Save";
  const able = { save: unsaved > 0, revert: unsaved > 0 || refusal !== null, undo: can_undo, redo: can_redo };
  for (const [id, isAble] of Object.entries(able)) inputById(id).disabled = !isAble;
}

function save() {
  if (commitTyping()) request("save");
}

// The run comes first, since the other listeners look things up in it.
listeners.unshift(showRun, showStatus);

overlays.unshift(({ pen }) => {
  const run = earlier;
  run?.data.things.forEach(({ kind, half_size }, index) => {
    if (kind !== "agent" && kind !== "grenade") return;
    pen.line(run.path(index, 0, Infinity, kind === "agent" ? 6 : 2)).stroke(kind, 0.25, 1.5, true);
    const pose = run.pose(index, moment.tick);
    if (pose) pen.ring(pose.at, kind === "agent" ? half_size[0] : 0).fill(run.color(index, moment.tick), 0.3);
  });
});

addEventListener("pointerdown", () => (held = replay), true);
// A change on disk is set against the run before it, not against the last drag.
addEventListener("blur", () => (held = undefined));
addEventListener("keydown", (event) => {
  held = undefined;
  /** @type {Record<string, () => void>} */
  const commands = { s: save, d: copySelected, y: () => request("redo"), z: () => request(event.shiftKey ? "redo" : "undo") };
  const key = event.key.toLowerCase();
  if (!isCommand(event) || !commands[key] || (key !== "s" && takesText(event.target))) return;
  event.preventDefault();
  commands[key]();
});
SHORTCUTS.delete = deleteSelected;
byId("save").addEventListener("click", save);
for (const id of ["revert", "undo", "redo"]) byId(id).addEventListener("click", () => request(id));

listeners.push(() => {
  if (location.hash !== "#play") return;
  history.replaceState(null, "", location.pathname);
  if (state?.mode === "build") startPlaying();
});
connect();
