// The text around the views: the summary, the search for things, and the chosen one's reasons.

import { button, byId, element, inputById } from "./dom.js";
import { valueAt } from "./replay.js";
import { follow, follows, moment, replay, reveal, show, watchers } from "./viewer.js";

/** @import { Replay } from "./replay.js" */

/** Speed is measured over this many ticks, since places are rounded to centimeters. */
const SPEED_TICKS = 6;
/** The most names that are listed. */
const MAX_NAMES = 300;

/** The run that the summary is of. @type {Replay | undefined} */
let summarized;
/** The things that have buttons, and their names as one text. */
let listed = { names: "", things: /** @type {number[]} */ ([]) };

function summarize() {
  const { title, policy, failed } = replay.data;
  summarized = replay;
  document.title = `${title} · Sidestep`;
  byId("title").textContent = title;
  const source = policy ? `policy ${policy}` : "recorded in the game";
  byId("summary").textContent = `${source} · ${replay.unhurt()} of ${replay.agents.length} unhurt at the end`;
  byId("failed").replaceChildren(...failed.map((text) => element("li", `Failed: ${text}`)));
  listThings();
}

/** Lists the agents, or all things whose names hold the search. Buttons are kept while they fit. */
function listThings() {
  const { things } = replay.data;
  const wanted = inputById("search").value.trim().toLowerCase();
  const isWanted = (/** @type {number} */ index) =>
    wanted ? things[index].name.toLowerCase().includes(wanted) : index < replay.agents.length;
  const found = [...things.keys()].filter(isWanted).slice(0, MAX_NAMES);
  const names = JSON.stringify([wanted, found.map((index) => [index, things[index].name])]);
  if (names === listed.names) return;
  listed = { names, things: found };
  const buttons = found.map((index) => button(() => reveal(index), things[index].name));
  byId("agents").replaceChildren(...(buttons.length > 0 || !wanted ? buttons : ["Nothing has that name."]));
}

/** @type {(thing: number, tick: number) => void} */
function describe(thing, tick) {
  const { things, texts, rate } = replay.data;
  const { name, kind, doing, reasons } = things[thing];
  const blows = replay.blowsUpTo(thing, tick);
  const ticks = Math.min(tick - replay.stretch(thing, tick)[0], SPEED_TICKS);
  const [now, before] = [replay.pose(thing, tick)?.at, replay.pose(thing, tick - ticks)?.at];
  byId("name").textContent = name;
  byId("follow").ariaPressed = String(follows);
  const lines = blows.map((blow) => element("li", `At ${replay.clock(blow.tick)} it ${blow.text}`));
  byId("blows").replaceChildren(...lines.reverse());
  if (!now || !before) {
    for (const id of ["facts", "reasons"]) byId(id).replaceChildren();
    byId("doing").textContent = "Not in the game at this time.";
    return;
  }
  const speed = (Math.hypot(now[0] - before[0], now[2] - before[2]) * rate) / Math.max(1, ticks);
  const damage = kind === "agent" || kind === "player" ? ` · ${replay.damage(thing, tick).toFixed(1)} damage` : "";
  // On the tick of a blow its threat is gone, and with it what the agent was doing about it.
  const acted = blows.at(-1)?.tick === tick ? Math.max(0, tick - 1) : tick;
  byId("doing").textContent = texts[valueAt(doing, acted) ?? -1] ?? kind;
  byId("facts").textContent = `(${now.map((value) => value.toFixed(1)).join(", ")}) · ${speed.toFixed(1)} m/s${damage}`;
  const rows = (valueAt(reasons, acted) ?? []).flatMap(([threat, text]) => [
    element("dt", things[threat].name),
    element("dd", texts[text]),
  ]);
  byId("reasons").replaceChildren(...rows);
}

export function toggleFollow() {
  follow(!follows);
  show();
}

watchers.push(() => {
  const { tick, chosen } = moment;
  if (summarized !== replay) summarize();
  byId("agents").querySelectorAll("button").forEach((node, at) => {
    node.ariaPressed = String(listed.things[at] === chosen);
    node.classList.toggle("hurt", replay.damage(listed.things[at], tick) > 0);
  });
  byId("chosen").hidden = chosen === undefined;
  byId("hint").hidden = chosen !== undefined;
  if (chosen !== undefined) describe(chosen, tick);
});
byId("follow").addEventListener("click", toggleFollow);
byId("search").addEventListener("input", () => {
  listThings();
  show();
});
byId("search").addEventListener("keydown", ({ key }) => {
  if (key !== "Enter" || listed.things.length === 0) return;
  reveal(replay.named(inputById("search").value.trim()) ?? listed.things[0]);
  byId("search").blur();
});
