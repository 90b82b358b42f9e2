// A control for each setting of a profile.

import { byId, element } from "./panel.js";

/**
 * @typedef {object} Setting
 * @property {string} path
 * @property {string} help
 * @property {[string, string] | null} range
 * @property {string} unit
 * @property {string} value As RON.
 * @property {string[]} choices
 * @property {boolean} edited
 * @typedef {{name: string, file: string | null, agents: string[], settings: Setting[]}} Profile
 */

/** A slider's positions. */
const NOTCHES = 1000;
/** Where along its slider a setting's first value lies, if the range allows. */
const RESTING = 0.35;
/** The most that lies there for a setting that starts at its least. */
const MOST_USUAL = 50;
/** The groups that are open at first. */
const OPEN = ["body", "senses"];

/**
 * Ranges are far wider than the values in use, so a slider is finer toward its low end.
 * @param {number} low
 * @param {number} high
 * @param {number} value
 */
function taper(low, high, value) {
  const usual = value > low ? value - low : Math.min(high - low, Math.max(1, (high - low) / 40), MOST_USUAL);
  const power = Math.max(1, Math.log(usual / (high - low)) / Math.log(RESTING));
  return {
    /** @param {number} notch */
    valueOf: (notch) => Number((low + (high - low) * (notch / NOTCHES) ** power).toFixed(3)).toPrecision(3),
    /** @param {number} number */
    notchOf: (number) => NOTCHES * ((number - low) / (high - low)) ** (1 / power),
  };
}

/** @type {(type: string, label: string, more: {min?: string, max: string, step?: string}) => HTMLInputElement} */
function input(type, label, more) {
  return Object.assign(document.createElement("input"), { type, ariaLabel: label }, more);
}

/**
 * The controls for one setting, and the function that shows a value in them.
 * @param {Setting} setting
 * @param {(value: string) => void} change
 * @returns {[Node[], (value: string) => void]}
 */
function control({ path, range, unit, value, choices }, change) {
  if (range) {
    const { valueOf, notchOf } = taper(Number(range[0]), Number(range[1]), Number(value));
    const box = input("number", `${path} value`, { min: range[0], max: range[1], step: "any" });
    const slider = input("range", path, { max: String(NOTCHES) });
    slider.value = String(notchOf(Number(value)));
    slider.addEventListener("input", () => change((box.value = String(Number(valueOf(slider.valueAsNumber))))));
    let typing = false;
    box.addEventListener("input", () => (typing = true));
    box.addEventListener("blur", () => (typing = false));
    box.addEventListener("change", () => {
      typing = false;
      change(box.value);
    });
    /** @param {string} shown */
    const display = (shown) => {
      if (!typing) box.value = String(Number(shown));
      // Several notches may give one value, and an arrow key must be able to leave them.
      if (Number(valueOf(slider.valueAsNumber)) !== Number(shown)) slider.value = String(notchOf(Number(shown)));
      slider.ariaValueText = `${box.value} ${unit}`;
    };
    return [[box, element("span", unit), slider], display];
  }
  if (choices.length > 0) {
    const menu = Object.assign(document.createElement("select"), { ariaLabel: path });
    menu.append(...choices.map((choice) => new Option(choice)));
    menu.addEventListener("change", () => change(menu.value));
    return [[menu], (shown) => (menu.value = shown)];
  }
  const text = element("code");
  return [[text], (shown) => (text.textContent = `${shown} (change it in the file)`)];
}

export class Controls {
  /** @param {(profile: string, setting: string, value: string) => void} change */
  constructor(change) {
    this.change = change;
    /** What the rows were built for. */
    this.layout = "";
    /** @type {{row: HTMLElement, display: (value: string) => void, words: string}[]} */
    this.rows = [];
    this.filter = /** @type {HTMLInputElement} */ (byId("filter"));
    this.filter.addEventListener("input", () => this.narrow());
  }

  /** Rows are kept while they fit, so that a slider stays under the pointer. @param {Profile} profile */
  show(profile) {
    const layout = JSON.stringify([profile.name, profile.settings.map(({ path }) => path)]);
    if (layout !== this.layout) this.build(profile);
    this.layout = layout;
    profile.settings.forEach(({ value, edited }, index) => {
      this.rows[index].display(value);
      this.rows[index].row.classList.toggle("edited", edited);
    });
    byId("home").textContent =
      `For ${profile.agents.join(", ") || "no agent"}. Saves to ${profile.file ?? "the scenario"}.`;
  }

  /** @param {Profile} profile */
  build({ name, settings }) {
    /** @type {Map<string, HTMLElement>} */
    const groups = new Map();
    this.rows = settings.map((setting) => {
      const [title] = setting.path.split(/[.[]/);
      const group = groups.get(title) ?? element("details", element("summary", title));
      groups.set(title, Object.assign(group, { open: OPEN.includes(title) }));
      const [nodes, display] = control(setting, (value) => this.change(name, setting.path, value));
      const help = setting.help.split("`").map((part, at) => (at % 2 ? element("code", part) : part));
      const label = setting.path.slice(title.length).replace(/^\./, "") || title;
      const row = group.appendChild(element("div", element("span", label), ...nodes, element("p", ...help)));
      row.className = "setting";
      return { row, display, words: `${setting.path} ${setting.help}`.toLowerCase() };
    });
    byId("settings").replaceChildren(...groups.values());
    this.narrow();
  }

  narrow() {
    const wanted = this.filter.value.trim().toLowerCase();
    for (const { row, words } of this.rows) row.hidden = !words.includes(wanted);
    for (const group of byId("settings").querySelectorAll("details")) {
      group.hidden = !group.querySelector(".setting:not([hidden])");
      if (wanted) group.open = true;
    }
  }
}
