// The text around the map: the summary, the agents, the chosen one's reasons, and the events.

import { css, valueAt } from "./replay.js";

/** @import { Moment, Replay } from "./replay.js" */

/** With more events than this, minor ones are listed only for the chosen agent. */
const MAX_EVENTS = 80;
/** Speed is measured over this many ticks, since places are rounded to centimeters. */
const SPEED_TICKS = 6;

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/** @type {(tag: string, ...content: (string | Node)[]) => HTMLElement} Strings stay plain text. */
export function element(tag, ...content) {
  const made = document.createElement(tag);
  made.append(...content);
  return made;
}

export class Panel {
  /**
   * @param {Replay} replay
   * @param {(agent: number) => void} choose
   * @param {(tick: number) => void} seek
   */
  constructor(replay, choose, seek) {
    this.replay = replay;
    const { title, policy, palette, failed, events, things, last_tick } = replay.data;
    for (const [name, color] of Object.entries(palette)) {
      if (Number.isInteger(color)) document.body.style.setProperty(`--${name}`, css(Number(color)));
    }
    byId("ramp").style.background = `linear-gradient(to right, ${palette.danger.map(css).join()})`;
    byId("horizon").textContent = `in ${palette.danger_seconds} s`;
    document.title = `${title} · Sidestep`;
    byId("title").textContent = title;
    const source = policy ? `policy ${policy}` : "recorded in the game";
    byId("summary").textContent = `${source} · ${replay.unhurt()} of ${replay.agents.length} unhurt at the end`;
    byId("failed").replaceChildren(...failed.map((text) => element("li", `Failed: ${text}`)));
    for (const id of ["agents", "events", "pins"]) byId(id).replaceChildren();
    this.buttons = replay.agents.map(({ name }, agent) => {
      const button = byId("agents").appendChild(element("button", name));
      button.addEventListener("click", () => choose(agent));
      return button;
    });
    this.rows = events.map((event) => {
      const text = event.thing === null ? event.text : `${things[event.thing].name} ${event.text}`;
      const row = element("button", element("span", replay.clock(event.tick)), element("span", text));
      const pin = element("i");
      row.addEventListener("click", () => seek(event.tick));
      pin.title = text;
      pin.style.left = `${(100 * event.tick) / Math.max(1, last_tick)}%`;
      row.dataset.kind = pin.dataset.kind = event.kind;
      byId("events").append(row);
      byId("pins").append(pin);
      return { event, row, pin };
    });
  }

  /** @param {Moment} moment */
  show({ tick, chosen }) {
    this.buttons.forEach((button, agent) => {
      button.setAttribute("aria-pressed", String(agent === chosen));
      button.classList.toggle("hurt", this.replay.damage(agent, tick) > 0);
    });
    const few = this.rows.length <= MAX_EVENTS;
    for (const { event, row, pin } of this.rows) {
      const concernsAll = event.kind === "blast" || event.kind === "cut";
      const listed = chosen === undefined ? few || event.kind !== "note" : event.thing === chosen || concernsAll;
      row.hidden = pin.hidden = !listed;
      row.classList.toggle("later", event.tick > tick);
    }
    byId("chosen").hidden = chosen === undefined;
    byId("hint").hidden = chosen !== undefined;
    if (chosen !== undefined) this.describe(chosen, tick);
  }

  /** @type {(agent: number, tick: number) => void} */
  describe(agent, tick) {
    const { things, texts, rate } = this.replay.data;
    const { name, doing, reasons } = things[agent];
    const ticks = Math.min(tick - this.replay.stretch(agent, tick)[0], SPEED_TICKS);
    const [now, before] = [this.replay.pose(agent, tick), this.replay.pose(agent, tick - ticks)];
    byId("name").textContent = name;
    if (!now || !before) {
      for (const id of ["facts", "reasons"]) byId(id).replaceChildren();
      byId("doing").textContent = "Not in the game at this time.";
      return;
    }
    const speed = (Math.hypot(now.x - before.x, now.z - before.z) * rate) / Math.max(1, ticks);
    const place = [now.x, now.y, now.z].map((value) => value.toFixed(1)).join(", ");
    const damage = this.replay.damage(agent, tick).toFixed(1);
    byId("doing").textContent = texts[valueAt(doing, tick) ?? -1] ?? "";
    byId("facts").textContent = `(${place}) · ${speed.toFixed(1)} m/s · ${damage} damage`;
    const rows = (valueAt(reasons, tick) ?? []).flatMap(([threat, text]) => [
      element("dt", things[threat].name),
      element("dd", texts[text]),
    ]);
    byId("reasons").replaceChildren(...rows);
  }
}
