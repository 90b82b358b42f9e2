// The tab "Tune": a control for each setting of a profile.

import { byId, element, inputById } from "../dom.js";
import { moment, replay, watchers } from "../viewer.js";
import { Form } from "./form.js";
import { numberBox } from "./number.js";
import { PROFILE_LISTS } from "./schema.js";
import { isBehind, listeners, newGesture, request, requestEdit, state } from "./server.js";
import { freeName } from "./things.js";

/** @import { Value } from "./schema.js" */
/** @import { Operation } from "./server.js" */

/**
 * @typedef {object} Setting
 * @property {string} path
 * @property {string} help
 * @property {[string, string] | null} range
 * @property {string} unit
 * @property {string} value As RON.
 * @property {Value[] | null} list
 * @property {string[]} choices
 * @property {boolean} edited
 * @typedef {{name: string, agents: string[]}} Users
 * @typedef {Users & {file: string | null, heirs: Users[], settings: Setting[]}} Profile
 * @typedef {[nodes: Node[], display: (setting: Setting) => void]} Widget
 * @typedef {(value: string, gesture?: number) => void} Tune
 */

/** A slider's positions. */
const NOTCHES = 1000;
/** Where along its slider a setting's first value lies, if the range allows. */
const RESTING = 0.35;
/** The most that lies there for a setting that starts at its least. */
const MOST_USUAL = 50;
/** A range that starts below this says nothing of the values in use. */
const BOUNDLESS = -1e6;
/** The groups that are open at first. */
const OPEN = ["body", "senses"];
/** The most agents that are named in one list. */
const MOST_NAMED = 12;

const profileMenu = inputById("profile");
/** What the rows were built for. */
let rowsOf = "";
/** @type {{row: HTMLElement, display: Widget[1], words: string}[]} */
let settingRows = [];
/** The agent whose profile was last brought up. @type {string | undefined} */
let tuned;

/**
 * Ranges are far wider than the values in use, so a slider is finer toward its low end.
 * @type {(low: number, high: number, value: number) => {valueOf: (notch: number) => number, notchOf: (value: number) => number}}
 */
function taper(low, high, value) {
  if (low < BOUNDLESS) {
    const reach = 10 ** Math.ceil(Math.log10(Math.abs(value) || 1));
    return {
      valueOf: (notch) => Number((value + reach * ((2 * notch) / NOTCHES - 1)).toPrecision(6)),
      notchOf: (number) => (NOTCHES / 2) * (1 + (number - value) / reach),
    };
  }
  const common = value > low ? value - low : Math.min(high - low, Math.max(1, (high - low) / 40), MOST_USUAL);
  const power = Math.max(1, Math.log(common / (high - low)) / Math.log(RESTING));
  return {
    valueOf: (notch) => Number(Number((low + (high - low) * (notch / NOTCHES) ** power).toFixed(3)).toPrecision(3)),
    notchOf: (number) => NOTCHES * ((number - low) / (high - low)) ** (1 / power),
  };
}

/** @type {(setting: Setting, range: number[], tune: Tune) => Widget} */
function sliderWidget({ path, unit, value }, [low, high], tune) {
  let scale = taper(low, high, Number(value));
  let gesture = newGesture();
  const [input, showNumber] = numberBox(`${path} value`, (number) => tune(String(number)), { low, high });
  const slider = Object.assign(element("input"), { type: "range", ariaLabel: path, max: String(NOTCHES) });
  slider.value = String(scale.notchOf(Number(value)));
  slider.addEventListener("input", () => {
    showNumber(scale.valueOf(slider.valueAsNumber));
    tune(String(scale.valueOf(slider.valueAsNumber)), gesture);
  });
  slider.addEventListener("change", () => (gesture = newGesture()));
  /** @param {Setting} setting */
  const display = (setting) => {
    const shown = Number(setting.value);
    showNumber(shown);
    if (Math.abs(scale.notchOf(shown) - NOTCHES / 2) > NOTCHES / 2 + 1) scale = taper(low, high, shown);
    // Several notches may give one value, and an arrow key must be able to leave them.
    if (scale.valueOf(slider.valueAsNumber) !== shown) slider.value = String(scale.notchOf(shown));
    slider.ariaValueText = `${shown} ${unit}`;
  };
  return [[input, element("span", unit), slider], display];
}

/** @type {(profile: string, setting: Setting) => Widget} */
function widget(profile, setting) {
  const { path, range, choices } = setting;
  /** @type {Tune} */
  const tune = (value, gesture) => request({ set: { profile, setting: path, value, gesture } }, gesture);
  if (range) return sliderWidget(setting, range.map(Number), tune);
  if (choices.length > 0) {
    const menu = Object.assign(element("select", ...choices.map((choice) => new Option(choice))), { ariaLabel: path });
    menu.addEventListener("change", () => tune(menu.value));
    return [[menu], ({ value }) => (menu.value = value)];
  }
  const [node, type] = [element("div"), PROFILE_LISTS[path.split(".").at(-1) ?? ""]];
  if (!type) return [[node], () => (node.textContent = "Add its entries in the file.")];
  const [form, of] = [new Form(node, path), { list: { profile, setting: path } }];
  return [[node], ({ list }) => form.show(type, list, "", form.around, (operations) => requestEdit("", operations, { of }))];
}

/** @param {Profile} profile */
function buildRows({ name, settings }) {
  /** @type {Map<string, HTMLElement>} */
  const groups = new Map();
  settingRows = settings.map((setting) => {
    const [title] = setting.path.split(/[.[]/);
    const group = groups.get(title) ?? element("details", element("summary", title));
    groups.set(title, Object.assign(group, { open: OPEN.includes(title) }));
    const [nodes, display] = widget(name, setting);
    const help = setting.help.split("`").map((part, at) => (at % 2 ? element("code", part) : part));
    const label = setting.path.slice(title.length).replace(/^\./, "") || title;
    const row = group.appendChild(element("div", element("span", label), ...nodes, element("p", ...help)));
    row.className = "setting";
    return { row, display, words: `${setting.path} ${setting.help}`.toLowerCase() };
  });
  byId("settings").replaceChildren(...groups.values());
  narrow();
}

function narrow() {
  const wanted = inputById("filter").value.trim().toLowerCase();
  for (const { row, words } of settingRows) row.hidden = !words.includes(wanted);
  for (const group of byId("settings").querySelectorAll("details")) {
    group.hidden = !group.querySelector(".setting:not([hidden])");
    if (wanted) group.open = true;
  }
}

/** @param {Users} users */
function nameUsers({ agents }) {
  const more = agents.length > MOST_NAMED ? ` and ${agents.length - MOST_NAMED} more` : "";
  return agents.slice(0, MOST_NAMED).join(", ") + more || "no agent";
}

/** Rows are kept while they fit, so that a slider stays under the pointer. */
function showProfile() {
  const profile = state?.profiles.find(({ name }) => name === profileMenu.value);
  const layout = JSON.stringify([profile?.name, profile?.settings.map(({ path }) => path)]);
  if (layout !== rowsOf) buildRows(profile ?? { name: "", agents: [], file: null, heirs: [], settings: [] });
  rowsOf = layout;
  inputById("extend").disabled = !profile || state?.mode !== "build";
  inputById("drop-profile").disabled = !state?.scenario.profiles?.[JSON.stringify(profile?.name)] || state.mode !== "build";
  if (!profile) return void (byId("home").textContent = "Add an agent under Build, and its settings appear here.");
  profile.settings.forEach((setting, index) => {
    settingRows[index].display(setting);
    settingRows[index].row.classList.toggle("edited", setting.edited);
  });
  const heirs = profile.heirs.map((heir) => ` Through ${heir.name}, for ${nameUsers(heir)} too, unless that has its own value.`);
  byId("home").textContent = `For ${nameUsers(profile)}.${heirs.join("")} Saves to ${profile.file ?? "the scenario"}.`;
}

/** Adds a profile that extends the one on view, and gives it to the chosen agent. */
function extendProfile() {
  const name = freeName("profile", state?.profiles.map((it) => it.name));
  /** @type {Operation[]} */
  const operations = [[`profiles["${name}"]`, { set: `(extends: ${JSON.stringify(profileMenu.value)})` }]];
  if (replay.agents[moment.chosen ?? -1]) operations.push([`agents[${moment.chosen}].profile`, { set: `"${name}"` }]);
  requestEdit(`the new ${name}`, operations);
}

listeners.push(({ profiles }) => {
  const names = profiles.map(({ name }) => name);
  const listedNames = Array.from(profileMenu.children, ({ textContent }) => textContent);
  const chosen = names.find((name) => !listedNames.includes(name)) ?? profileMenu.value;
  if (names.join("\n") !== listedNames.join("\n")) {
    profileMenu.replaceChildren(...names.map((name) => new Option(name, name, false, name === chosen)));
  }
  if (!isBehind()) showProfile();
});
watchers.push(() => {
  const name = replay.agents[moment.chosen ?? -1]?.name;
  const profile = state?.profiles.find(({ agents }) => agents.includes(name));
  if (profile && `${name} ${profile.name}` !== tuned) {
    profileMenu.value = profile.name;
    showProfile();
  }
  tuned = `${name} ${profile?.name}`;
});
profileMenu.addEventListener("change", showProfile);
byId("filter").addEventListener("input", narrow);
byId("extend").addEventListener("click", extendProfile);
byId("drop-profile").addEventListener("click", () => {
  requestEdit(`the deleted ${profileMenu.value}`, [[`profiles[${JSON.stringify(profileMenu.value)}]`, "remove"]]);
});
